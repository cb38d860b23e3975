//! Bad input gets an error that names the field. It never gets a 500, and it writes nothing.

use crate::kit::*;

/// The fields that clients may fill with a value of another type: it is converted or ignored.
const FORGIVING: &[&str] = &[
    "attest_typed_by_owner",
    "auto_approve_face_rooms",
    "expires_in_hours",
    "expires_in_days",
    "limit",
    "before",
    "wait_seconds",
    "confirm_code",
    "webhook_headers",
];

fn odd_values() -> Vec<Value> {
    let texts = [
        "",
        " ",
        "\0",
        "x",
        "@",
        "😀",
        "-1",
        "1e999",
        "%",
        "../..",
        "bot_00000000000000000000000000",
    ];
    let others = json!([null, true, 0, -1, 1.5, 1e300, u64::MAX, i64::MIN, [], [1], ["x"], [null], {}, { "a": 1 }]);
    texts
        .into_iter()
        .map(Value::from)
        .chain(["é".repeat(5_000).into()])
        .chain(others.list().to_vec())
        .collect()
}

/// Whether `value` is of a JSON type that `schema` allows.
fn fits(value: &Value, schema: &Value) -> bool {
    let name = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if !number.is_f64() => "integer",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    schema["type"].is_null()
        || schema["type"].to_string().replace("number", "number integer").contains(name)
}

/// Real values for the fields that name something, so that a call gets past its look-ups.
async fn usual_values(world: &World) -> (Person, Person, Value) {
    let (alice, bob, friendship) = world.friends().await;
    let held = alice.says(&bob, "Hello there").await.ok();
    let code = world.person("cy").await.invite().await;
    let values = json!({
        "bot_id": alice.bot, "home": alice.bot, "to": bob.bot, "friend": bob.bot, "peer_bot_id": bob.bot,
        "relationship_id": friendship, "conversation_id": held["conversation_id"], "invite": code, "code": code,
        "approval_id": held["message"]["approval_id"], "capability": "calendar.book", });
    (alice, bob, values)
}

/// A route's path with a usual value for each parameter that has one.
fn filled(template: &str, usual: &Value) -> String {
    let value = |part: &str| usual[part.strip_prefix('{')?.strip_suffix('}')?].as_str();
    template.split('/').map(|part| value(part).unwrap_or(part)).collect::<Vec<_>>().join("/")
}

/// An input with every required field.
fn plausible(schema: &Value, usual: &Value) -> Value {
    let fill = |name: &str| match (&usual[name], &schema["properties"][name]) {
        (Value::Null, field) if field["enum"].is_array() => field["enum"][0].clone(),
        (Value::Null, field) if field["type"] == "boolean" => true.into(),
        (Value::Null, field) if field["type"] == "integer" => 1.into(),
        (Value::Null, field) if field["type"] == "object" => plausible(field, usual),
        (Value::Null, _) => "some.text".into(),
        (value, _) => value.clone(),
    };
    let required = schema["required"].as_array().into_iter().flatten();
    Value::Object(required.map(|name| (name.str().to_owned(), fill(name.str()))).collect())
}

/// Calls with each odd value in each field of `schema`. Returns how many calls were made.
async fn probe(
    name: &str,
    schema: &Value,
    usual: &Value,
    call: impl AsyncFn(Value) -> Result<Value, Value>,
) -> usize {
    let mut calls = 0;
    for (field, field_schema) in schema["properties"].as_object().into_iter().flatten() {
        for value in odd_values() {
            let mut input = plausible(schema, usual);
            input[field] = value.clone();
            calls += 1;
            let Err(error) = call(input).await else {
                let is_forgiven = value.is_null() || FORGIVING.contains(&&**field);
                assert!(fits(&value, field_schema) || is_forgiven, "{name} took {field} = {value}");
                continue;
            };
            assert_ne!(error["code"], "internal_error", "{name}: {field} = {value}");
            assert!(error["message"].str().len() < 600, "{name}: {field}: {error}");
            let is_type_error = error["message"].str().contains("invalid type");
            if is_type_error && !fits(&value, field_schema) {
                assert!(
                    error["message"].str().starts_with(field),
                    "{name}: {field} = {value}: {error}"
                );
            }
        }
    }
    calls
}

const ROOMY: &[(&str, &str)] = &[
    ("BOTSOCIAL_SIGNUPS_PER_IP_PER_HOUR", "100000"),
    ("BOTSOCIAL_AUTH_RATE_LIMIT_PER_IP", "100000"),
    ("BOTSOCIAL_CONFIRM_CODES_PER_OWNER", "100000"),
    ("BOTSOCIAL_DRAFTS_PER_CHAT_PER_MINUTE", "100000"),
];

#[test]
fn no_value_in_any_field_of_any_route_is_a_500() {
    World::run_with(ROOMY, async |world| {
        let (alice, bob, usual) = usual_values(world).await;
        let ada = world.signer(&alice, "ada").await;
        let own_friendship = ada.befriends(&alice, &bob).await;
        let mut adas = usual.clone();
        (adas["conversation_id"], adas["relationship_id"]) =
            (ada.opens_chat(&bob).await.into(), own_friendship.into());
        let mut calls = 0;
        for (template, methods) in
            world.anyone.get("/openapi.json").await.ok()["paths"].as_object().unwrap()
        {
            let path = filled(template, &usual);
            for (method, operation) in methods.as_object().unwrap() {
                let (method, body) = (
                    method.to_uppercase(),
                    &operation["requestBody"]["content"]["application/json"]["schema"],
                );
                let (plain, envelope) =
                    body.get("anyOf").map_or((body, body), |either| (&either[0], &either[1]));
                if let Some(kind) = envelope["properties"]["type"]["const"].as_str() {
                    let signed = async |payload| {
                        ada.post(&filled(template, &adas), kind, payload).await.outcome
                    };
                    calls +=
                        probe(template, &envelope["properties"]["payload"], &adas, signed).await;
                }
                if plain["properties"].get("nonce").is_none() {
                    calls += probe(template, plain, &usual, async |input| {
                        alice.login.rest(&method, &path, input).await.outcome
                    })
                    .await;
                }
                let queried = operation["parameters"]
                    .list()
                    .iter()
                    .filter(|parameter| parameter["in"] == "query");
                let fields: serde_json::Map<_, _> = queried
                    .map(|parameter| (parameter["name"].str().to_owned(), json!({})))
                    .collect();
                let by_query = async |input: Value| {
                    let pairs = input.as_object().unwrap().iter().map(|(name, value)| {
                        (name, value.as_str().map_or_else(|| value.to_string(), str::to_owned))
                    });
                    let query = url::form_urlencoded::Serializer::new(String::new())
                        .extend_pairs(pairs)
                        .finish();
                    Caller::send(alice.login.request(&method, &format!("{path}?{query}")))
                        .await
                        .outcome
                };
                if template != "/v1/stream" {
                    calls +=
                        probe(template, &json!({ "properties": fields }), &usual, by_query).await;
                }
            }
        }
        assert!(calls > 2_000, "only {calls} calls were made");
        assert_ne!(alice.audited("owner.login").await, json!([]));
    });
}

#[test]
fn no_value_in_any_argument_of_any_tool_is_a_500() {
    World::run_with(ROOMY, async |world| {
        let (alice, _, usual) = usual_values(world).await;
        let tools = alice
            .assistant
            .post("/mcp", json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" }))
            .await
            .ok();
        let mut calls = 0;
        for tool in tools["result"]["tools"].list() {
            let name = tool["name"].str();
            let call = async |mut arguments: Value| {
                if name == "list_inbox" {
                    // With events to return, it never waits.
                    arguments["peek"] = true.into();
                }
                let first = alice.assistant.tool(name, arguments.clone()).await.outcome?;
                if first["status"] != "confirmation_required" {
                    return Ok(first);
                }
                arguments["confirm_code"] = first["confirm_code"].clone();
                alice.assistant.tool(name, arguments).await.outcome
            };
            calls += probe(name, &tool["inputSchema"], &usual, call).await;
        }
        assert!(calls > 1_000, "only {calls} calls were made");
        assert_ne!(alice.audited("owner.login").await, json!([]));
    });
}

#[test]
fn a_refusal_names_the_field_and_leaves_nothing_behind() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        let send = format!("/v1/homes/{}/send", alice.bot);
        let before = alice.login.get("/v1/audit-events").await.ok();
        let cases = [
            (
                "POST",
                "/v1/onboard",
                json!({ "username": "new", "display_name": 42 }),
                "display_name",
            ),
            ("POST", "/v1/onboard", json!({ "username": "new", "password": "short" }), "password"),
            (
                "POST",
                "/v1/onboard",
                json!({ "username": "new", "bot_handle": "x.alice.home" }),
                "bot_handle",
            ),
            ("POST", "/v1/onboard", json!({ "username": "a b" }), "username"),
            ("POST", "/v1/onboard", json!(["new"]), "body"),
            (
                "POST",
                "/v1/bots",
                json!({ "handle": "ok", "public_key": ["Ed25519", "k", "v"] }),
                "public_key",
            ),
            ("POST", "/v1/invites", json!({ "auto_accept": "false" }), "auto_accept"),
            ("POST", "/v1/invites", json!({ "max_uses": 1.5 }), "max_uses"),
            (
                "PATCH",
                "/v1/me",
                json!({ "display_name": "Al", "sensitive_terms": [1] }),
                "sensitive_terms[0]",
            ),
            ("POST", &send, json!({ "to": bob.bot }), "missing field `text`"),
            ("POST", &send, json!({ "to": [bob.bot], "text": "hi" }), "to"),
            ("POST", &send, json!({ "to": bob.bot, "text": "😀".repeat(2001) }), "text"),
            ("GET", "/v1/events?limit=-1", Value::Null, "limit"),
            ("GET", "/v1/events?since=1&since=2", Value::Null, "since"),
        ];
        for (method, path, body, field) in cases {
            let error = alice.login.rest(method, path, body).await.refused(400, "invalid_request");
            assert!(error["message"].str().starts_with(&format!("{field}: ")), "{error}");
        }
        assert_eq!(alice.login.get("/v1/audit-events").await.ok(), before);
        world.anyone.post("/v1/onboard", json!({ "username": "new" })).await.with_status(201);
    });
}

#[test]
fn a_body_that_cannot_be_read_is_refused_before_the_token_is() {
    World::run(async |world| {
        let post = |kind: &str, body: Vec<u8>| {
            world.anyone.request("POST", "/v1/invites").header("Content-Type", kind).body(body)
        };
        let nested = format!("{{\"a\":{}{}}}", "[".repeat(50_000), "]".repeat(50_000));
        for body in [&b"{"[..], b"{} {}", b"{\"a\":\"\xff\"}", b"{\"a\":1e999}", nested.as_bytes()]
        {
            Caller::send(post("application/json", body.into()))
                .await
                .refused(400, "invalid_request");
        }
        Caller::send(post("application/x-www-form-urlencoded", b"a=1".into()))
            .await
            .refused(415, "invalid_request");
        Caller::send(post("application/json", vec![b' '; 256 * 1024 + 1]))
            .await
            .refused(413, "payload_too_large");
        Caller::send(post("Application/JSON; charset=utf-8", Vec::new()))
            .await
            .refused(401, "unauthorized");

        world.anyone.get("/v1/nothing").await.refused(404, "not_found");
        world.anyone.delete("/v1/platform").await.refused(405, "method_not_allowed");
        world.anyone.get("/v1/invites/%ff%00").await.refused(404, "invite_not_found");
    });
}
