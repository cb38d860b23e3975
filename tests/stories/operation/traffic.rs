//! Lines of every kind, sent until the server goes, and the check that none is lost or repeated.

use std::cell::{Cell, RefCell};

use botsocial_actors::Clock;
use futures_util::future::{join, join_all};

use crate::{guards::errands::file, kit::*};

enum Way {
    /// Over MCP, with auto-approve.
    Tool,
    /// Held, and then approved.
    Approved,
    /// With a file.
    Attached,
    /// In an envelope, into this chat.
    Signed(Box<Signer>, String),
    Room(Room),
}

/// One sender and one reader, with one line in flight.
struct Channel {
    way: Way,
    sender: Person,
    reader: Person,
    tail: RefCell<Tail>,
    acknowledged: Cell<usize>,
    checked: Cell<usize>,
    /// The line in flight, as it will be sent again if no answer comes.
    unsettled: RefCell<Option<Value>>,
}

pub struct Traffic {
    pub anyone: Caller,
    channels: Vec<Channel>,
}

fn text(number: usize) -> String {
    format!("This is line {number}.")
}

/// The answer, unless the server has gone.
async fn post(caller: &Caller, path: &str, body: &Value) -> Option<Result<Value, Value>> {
    let response = caller.request("POST", path).json(body).send().await.ok()?;
    let (is_success, body) = (response.status().is_success(), response.json().await.ok()?);
    Some(if is_success { Ok(body) } else { Err(body) })
}

impl Channel {
    async fn draw(&self) -> Option<Value> {
        let (Self { sender, reader, .. }, number) = (self, self.acknowledged.get());
        let mut line = json!({
            "from_bot_id": sender.bot, "bot_id": sender.bot, "to": reader.bot,
            "text": text(number), "idempotency_key": format!("the-line-{number}"),
        });
        match &self.way {
            Way::Attached => {
                let stored =
                    post(&sender.login, "/v1/attachments", &file("note.txt", &text(number)))
                        .await?;
                line["attachments"] = json!([stored.unwrap()["attachment"]]);
            }
            Way::Signed(bot, _) => {
                line = bot.envelope("message.draft", json!({ "text": text(number) }), &json!({}));
            }
            _ => {}
        }
        Some(line)
    }

    /// Sends the next line, or the last again if it got no answer. `None` means that it got none.
    async fn send(&self) -> Option<()> {
        let unsettled = self.unsettled.borrow().clone();
        let (is_repeat, sender) = (unsettled.is_some(), &self.sender);
        let line = if let Some(line) = unsettled { line } else { self.draw().await? };
        self.unsettled.replace(Some(line.clone()));
        let sent = match &self.way {
            Way::Tool => {
                let call = json!({ "name": "send_as_member", "arguments": line });
                let rpc =
                    json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call });
                let answer = post(&sender.assistant, "/mcp", &rpc).await?.unwrap();
                serde_json::from_str(answer["result"]["content"][0]["text"].str()).unwrap()
            }
            Way::Approved | Way::Attached => {
                let path = format!("/v1/homes/{}/send", sender.bot);
                let held = post(&sender.login, &path, &line).await?.unwrap();
                let card = held["message"]["approval_id"].str();
                let decision = json!({ "decision": "approved", "idempotency_key": card });
                post(&sender.login, &format!("/v1/approvals/{card}/decision"), &decision)
                    .await?
                    .unwrap()
            }
            Way::Signed(bot, chat) => {
                let path = format!("/v1/conversations/{chat}/messages");
                post(&bot.caller, &path, &line).await?.unwrap_or_else(|refusal| {
                    assert!(
                        is_repeat && refusal["error"]["code"] == "replay_detected",
                        "{refusal}"
                    );
                    json!({ "status": "delivered" })
                })
            }
            Way::Room(room) => {
                post(&sender.assistant, &room.path("/messages"), &line).await?.unwrap()
            }
        };
        assert_eq!(sent.get("message").unwrap_or(&sent)["status"], "delivered", "{sent}");
        self.unsettled.take();
        self.acknowledged.update(|count| count + 1);
        Some(())
    }

    /// Asserts that the new lines are the next in order, each with its record and its file. Returns
    /// how many lines there are in all.
    async fn read_on(&self) -> usize {
        let mut tail = self.tail.replace(Tail::of(&self.reader));
        let (lines, mut records) = (Value::from(tail.lines().await), tail.records().await);
        self.tail.replace(tail);
        let (first, end) = (self.checked.get(), self.checked.get() + lines.list().len());
        assert_eq!(
            lines.each("/untrusted_content/text"),
            (first..end).map(text).collect::<Vec<_>>()
        );
        records.retain(|record| record["action"].str().ends_with("delivered"));
        assert_eq!(Value::from(records).each("/subject"), lines.each("/message_id"));
        for id in lines.each("/attachments/0/id").iter().filter_map(Value::as_str) {
            self.reader.login.get(&format!("/v1/attachments/{id}")).await.ok();
        }
        self.checked.set(end);
        end
    }
}

impl Traffic {
    pub async fn set_up(url: &str) -> Self {
        let (anyone, mut channels) = (Caller::anonymous(url), Vec::new());
        for number in 0..10 {
            let sender = Person::onboard(&anyone, "/v1/onboard", &format!("sender{number}")).await;
            let reader = Person::onboard(&anyone, "/v1/onboard", &format!("reader{number}")).await;
            let friendship = sender.joins(&reader.invite().await).await;
            let way = match number % 5 {
                0 => {
                    sender.auto_approves(&friendship).await;
                    Way::Tool
                }
                1 => Way::Approved,
                2 => Way::Attached,
                3 => {
                    let bot =
                        Signer::register(&sender, &format!("signer{number}"), Clock::system())
                            .await;
                    sender.auto_approves(&bot.befriends(&sender, &reader).await).await;
                    let chat = bot.opens_chat(&reader).await;
                    Way::Signed(bot.into(), chat)
                }
                _ => {
                    sender.auto_approves_rooms().await;
                    Way::Room(Room::named(&sender, &[&reader]).await)
                }
            };
            let (tail, (acknowledged, checked, unsettled)) =
                (Tail::of(&reader).into(), Default::default());
            channels.push(Channel { way, sender, reader, tail, acknowledged, checked, unsettled });
        }
        Self { anyone, channels }
    }

    /// Sends on every channel at once, until the server goes or `goes_on` says no after some answer.
    /// The audit log is read meanwhile, so that it is always being written.
    pub async fn flow(&self, goes_on: impl Fn() -> bool) {
        let open = Cell::new(self.channels.len());
        let sending = self.channels.iter().map(async |channel| {
            while channel.send().await.is_some() && goes_on() {}
            open.update(|open| open - 1);
        });
        let auditing = async {
            let query = || self.channels[0].sender.login.request("GET", "/v1/audit-events?limit=1");
            while open.get() > 0 && query().send().await.is_ok() {}
        };
        join(join_all(sending), auditing).await;
    }

    /// How many lines each channel has had acknowledged.
    pub fn acknowledged(&self) -> Vec<usize> {
        self.channels.iter().map(|channel| channel.acknowledged.get()).collect()
    }

    /// How many lines each channel's reader has, all of them once, in order and audited.
    pub async fn received(&self) -> Vec<usize> {
        join_all(self.channels.iter().map(Channel::read_on)).await
    }
}
