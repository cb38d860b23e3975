//! An assistant that connects by OAuth.

use url::{Url, form_urlencoded::Serializer};

use super::{Answer, Caller, Json, Person, Value, json};

/// The example of RFC 7636.
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

pub struct App {
    pub anyone: Caller,
    pub id: String,
}

/// `usual` as a query or a form, with `changes`. A null leaves a name out.
fn encode(mut usual: Value, changes: &Value) -> String {
    usual.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let pairs =
        usual.as_object().unwrap().iter().filter_map(|(name, value)| Some((name, value.as_str()?)));
    Serializer::new(String::new()).extend_pairs(pairs).finish()
}

/// Posts a form. A refusal has OAuth's `error` as its `code`.
pub async fn form(caller: &Caller, path: &str, fields: &Value) -> Answer {
    let request =
        caller.request("POST", path).header("content-type", "application/x-www-form-urlencoded");
    let response = request.body(encode(json!({}), fields)).send().await.unwrap();
    assert_eq!(response.headers()["cache-control"], "no-store");
    let (status, body) = (response.status(), response.json::<Value>().await.unwrap());
    let refusal = json!({ "code": body["error"], "message": body["error_description"] });
    let outcome = if status.is_success() { Ok(body) } else { Err(refusal) };
    Answer { status: Some(status.as_u16()), retry_after: None, outcome }
}

/// The value of `name` in the query of `url`.
pub fn param(url: &Value, name: &str) -> Value {
    let url = Url::parse(url.str()).unwrap();
    json!(url.query_pairs().find(|(found, _)| found == name).map(|(_, value)| value))
}

impl App {
    /// Nothing is ever sent there.
    pub const REDIRECT: &str = "https://app.example/back?tab=1";

    /// Registers with the server that `caller` calls.
    pub async fn register(caller: &Caller) -> Self {
        let mut anyone = caller.clone();
        anyone.token = None;
        let metadata = json!({ "client_name": "Helper", "redirect_uris": [Self::REDIRECT] });
        let id = anyone.post("/oauth/register", metadata).await.with_status(201)["client_id"]
            .str()
            .to_owned();
        Self { anyone, id }
    }

    /// The query with which it sends a person to the consent page.
    pub fn query(&self, changes: &Value) -> String {
        let usual = json!({
            "response_type": "code", "client_id": self.id, "redirect_uri": Self::REDIRECT, "state": "a b&c",
            "code_challenge": CHALLENGE, "code_challenge_method": "S256",
        });
        encode(usual, changes)
    }

    pub async fn asks(&self, person: &Person, changes: &Value) -> Answer {
        person
            .login
            .post(
                "/v1/oauth/consent",
                json!({ "query": self.query(changes), "bot_id": person.bot }),
            )
            .await
    }

    /// The code that it gets when `person` allows it.
    pub async fn code(&self, person: &Person) -> Value {
        param(&self.asks(person, &json!({})).await.with_status(201)["redirect_url"], "code")
    }

    /// The form that exchanges `code`.
    pub fn exchange(&self, code: &Value) -> Value {
        json!({
            "grant_type": "authorization_code", "client_id": self.id, "code": code,
            "code_verifier": VERIFIER, "redirect_uri": Self::REDIRECT,
        })
    }

    pub async fn redeems(&self, code: &Value) -> Answer {
        form(&self.anyone, "/oauth/token", &self.exchange(code)).await
    }

    /// Its tokens, once `person` has allowed it.
    pub async fn connects(&self, person: &Person) -> Value {
        self.redeems(&self.code(person).await).await.ok()
    }

    pub async fn refreshes(&self, pair: &Value) -> Answer {
        let fields = json!({ "grant_type": "refresh_token", "client_id": self.id, "refresh_token": pair["refresh_token"] });
        form(&self.anyone, "/oauth/token", &fields).await
    }

    pub fn holding(&self, pair: &Value) -> Caller {
        self.anyone.holding(&pair["access_token"])
    }

    /// Whether `/mcp` takes the access token of `pair`.
    pub async fn gets_in(&self, pair: &Value) -> bool {
        let answer = self
            .holding(pair)
            .post("/mcp", json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" }))
            .await;
        assert!(matches!(answer.status, Some(200 | 401)), "{answer:?}");
        answer.outcome.is_ok()
    }
}

impl Person {
    /// A new assistant of theirs that has come by OAuth, for their first Bot.
    pub async fn by_oauth(&self) -> Caller {
        let app = App::register(&self.login).await;
        app.holding(&app.connects(self).await)
    }
}
