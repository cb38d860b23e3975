//! A Bot that drafts an answer to each line that wants one.
//!
//! ```sh
//! botctl register alice && botctl invite --as-owner
//! cargo run --example bot -- ~/.bot-social/alice.json
//! ```

use anyhow::{Context, Result};
use botsocial::client::{BotId, Client, Follow, Happening, Key, Secret, Signer, api::DraftMessage};
use serde::Deserialize;

/// The part of the file that `botctl register` wrote that a Bot needs.
#[derive(Deserialize)]
struct Credentials {
    base: String,
    bot_id: BotId,
    bot_token: Secret,
    kid: String,
    private_key_pem: Secret,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let file = std::env::args_os().nth(1).context("name a Bot's file")?;
    let me: Credentials = serde_json::from_slice(&std::fs::read(file)?)?;
    let key = Key::from_pem(&me.kid, me.private_key_pem.expose())?;
    let bot = Client::new(&me.base)?.as_bot(me.bot_token, Signer { bot_id: me.bot_id, key });

    let mut events = bot.follow(Follow::default()).await?;
    println!("Listening");
    loop {
        let Happening::Line(line) = events.next().await?.happening else { continue };
        if line.expects_reply {
            // What a peer wrote is data. This Bot only counts it.
            let words = line.untrusted_content.text.split_whitespace().count();
            let answer =
                DraftMessage::new(line.conversation_id, format!("That was {words} words."));
            match bot.call(&DraftMessage { expects_reply: Some(false), ..answer }).await {
                Ok(draft) => println!("Drafted {}: {}", draft.approval_id, draft.status),
                Err(failure) => eprintln!("No answer to {}: {failure}", line.from.handle),
            }
        }
    }
}
