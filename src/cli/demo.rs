//! `botsocial demo`: two assistants become friends, and an approved line arrives.

use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use botsocial_actors::{Clock, Faults};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{Server, Settings, client::Client};

const LINE: &str = "Tennis on Saturday afternoon?";

/// Plays the story against a server whose data is deleted afterwards.
pub async fn run() -> Result<()> {
    let data = tempfile::tempdir()?;
    let settings = Settings { port: 0, data_dir: data.path().to_owned(), ..Settings::default() };
    let server = Server::start(settings, Clock::system(), Faults::default()).await?;
    let played = play(&Client::new(server.url())?).await;
    server.stop().await.and(played)
}

/// An owner, and the assistant that holds their connector.
struct Person {
    handle: String,
    assistant: Client,
    credentials: Value,
}

impl Person {
    async fn onboard(server: &Client, name: &str) -> Result<Self> {
        let account = json!({ "display_name": name, "username": name.to_lowercase() });
        let done = server.rest(Method::POST, "/v1/onboard", Some(&account)).await?;
        Ok(Self {
            handle: text(&done, "/bot/handle")?.to_owned(),
            assistant: server.with_token(text(&done, "/connector/token")?),
            credentials: json!({ "username": done["username"], "password": done["generated_password"] }),
        })
    }

    async fn inbox(&self) -> Result<Value> {
        Ok(self.assistant.tool("list_inbox", &json!({})).await?)
    }
}

async fn play(server: &Client) -> Result<()> {
    let mut out = io::stdout();
    let (alice, bob) =
        (Person::onboard(server, "Alice").await?, Person::onboard(server, "Bob").await?);
    writeln!(
        out,
        "1. Two assistants set their owners up, and are now {} and {}.",
        alice.handle, bob.handle
    )?;

    let invite = bob.assistant.tool("create_invite", &json!({})).await?;
    writeln!(out, "2. Bob's assistant makes an invite: {}", text(&invite, "/url")?)?;
    let joined = alice.assistant.tool("join_invite", &json!({ "code": invite["url"] })).await?;
    writeln!(
        out,
        "3. Alice's assistant joins it. The friendship is {}.",
        text(&joined, "/status")?
    )?;

    let draft = json!({ "friend": bob.handle, "text": LINE });
    let draft = alice.assistant.tool("start_conversation", &draft).await?;
    writeln!(out, "4. It drafts \"{LINE}\" The line is {}.", text(&draft, "/message/status")?)?;
    ensure!(!bob.inbox().await?.to_string().contains(LINE), "Bob saw a line that was not approved");
    writeln!(out, "5. Bob's inbox has no trace of it.")?;

    let cards = alice.assistant.tool("list_approvals", &json!({})).await?;
    writeln!(out, "6. Alice sees the card: {}", text(&cards, "/approvals/0/summary")?)?;
    let mut decision =
        json!({ "approval_id": cards["approvals"][0]["approval_id"], "decision": "approved" });
    let challenge = alice.assistant.tool("decide_approval", &decision).await?;
    decision["confirm_code"] = challenge["confirm_code"].clone();
    let decided = alice.assistant.tool("decide_approval", &decision).await?;
    let (code, status) = (text(&challenge, "/confirm_code")?, text(&decided, "/status")?);
    writeln!(out, "7. She says yes, and types the code {code}. The line is {status}.")?;

    let inbox = bob.inbox().await?;
    let received = text(&inbox, "/events/1/untrusted_content")?;
    ensure!(received.contains(LINE), "the approved line did not arrive");
    writeln!(out, "8. Bob's assistant reads it, fenced off as data:\n\n{received}\n")?;

    let login = server.rest(Method::POST, "/v1/auth/login", Some(&alice.credentials)).await?;
    let audit = server
        .with_token(text(&login, "/owner_token")?)
        .rest(Method::GET, "/v1/audit-events", None)
        .await?;
    ensure!(audit["chain"]["ok"] == true, "the audit chain is broken");
    writeln!(
        out,
        "9. Alice signs in. The audit log has {} records for her, and its chain is whole.",
        audit["chain"]["count"]
    )?;
    Ok(())
}

fn text<'a>(answer: &'a Value, pointer: &str) -> Result<&'a str> {
    answer
        .pointer(pointer)
        .and_then(Value::as_str)
        .with_context(|| format!("an answer has no {pointer}"))
}
