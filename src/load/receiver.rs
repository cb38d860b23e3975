//! Receiving lines, from a stream or by polling.

use serde_json::json;
use tokio::time::{MissedTickBehavior, interval_at};

use super::{mark::Mark, sender::cause_of, stage::Stage};
use crate::client::{BotId, Client, Events, Follow, PublicKey, Result, Seq, api};

const LINES: [&str; 2] = ["message.received", "face_room.message"];

/// One way to receive lines.
pub enum Receiver {
    Stream(Box<Events>),
    Home(Box<Home>),
}

/// A FlyBot, which keeps its own cursor.
pub struct Home {
    connector: Client,
    bot_id: BotId,
    cursor: Seq,
}

impl Receiver {
    pub async fn streaming(client: &Client, platform_key: PublicKey) -> Result<Self> {
        let types = LINES.map(str::to_owned).into();
        let follow = Follow { types, platform_key: Some(platform_key), ..Follow::default() };
        Ok(Self::Stream(client.follow(follow).await?.into()))
    }

    pub fn polling(connector: Client, bot_id: BotId) -> Self {
        Self::Home(Home { connector, bot_id, cursor: 0 }.into())
    }

    /// Receives until it is dropped, or its stream is refused.
    pub async fn run(self, receiver: u32, stage: &Stage) {
        match self {
            Self::Stream(mut events) => loop {
                let next = events.next_unchecked().await;
                for _ in 0..events.take_breaks() {
                    stage.tally().failed("stream_broken".to_owned());
                }
                match next {
                    Ok(event) => stage.received(receiver, Mark::find(&event)),
                    Err(error) => return stage.tally().failed(cause_of(&error)),
                }
            },
            Self::Home(mut home) => {
                let every = stage.plan.poll_every();
                // A fixed phase would fall in step with the sender, and bias the latency.
                let mut polls = interval_at(stage.start + every.mul_f64(rand::random()), every);
                polls.set_missed_tick_behavior(MissedTickBehavior::Skip);
                loop {
                    let due = polls.tick().await;
                    match home.poll(receiver, stage).await {
                        Ok(()) => stage.tally().polls.record(due.elapsed()),
                        Err(error) => stage.tally().failed(cause_of(&error)),
                    }
                }
            }
        }
    }
}

impl Home {
    /// Reads the inbox to its end, then the cards and the rooms.
    async fn poll(&mut self, receiver: u32, stage: &Stage) -> Result<()> {
        const PAGE: usize = 100;
        loop {
            let peek = json!({ "bot_id": self.bot_id, "peek": true, "since_cursor": self.cursor });
            let mut page = self.connector.tool("list_inbox", &peek).await?;
            self.cursor = serde_json::from_value(page["next_cursor"].take())?;
            let events = page["events"].as_array().map_or(&[][..], Vec::as_slice);
            for line in events.iter().filter(|event| event["event_type"] == LINES[0]) {
                stage.received(receiver, line["untrusted_content"].as_str().and_then(Mark::find));
            }
            if events.len() < PAGE {
                break;
            }
        }
        self.connector.tool("list_approvals", &json!({})).await?;
        self.connector.call(&api::ListRooms {}).await.map(drop)
    }
}
