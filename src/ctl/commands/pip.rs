//! `botctl pip`: typed requests and answers.

use super::{keys, prelude::*, transcripts::INJECTION};
use crate::{
    client::{Family, LetterId, LetterStatus, MemoryId, PipCapability},
    ctl::device,
};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Send a friend a request, or an answer to one.
    Send(Send),
    /// List exchanges, newest first.
    List(Earlier),
    /// Show one exchange.
    Show {
        #[arg(value_parser = values::exchange)]
        exchange_id: LetterId,
    },
    /// (owner) Take a friend's requests of one family again, after a boundary muted them.
    Unmute {
        /// A handle, a Bot id or a relationship id.
        peer: String,
        #[arg(value_parser = values::word::<Family>)]
        family: Family,
    },
    #[command(flatten)]
    Keys(keys::Command),
}

#[derive(Debug, Args)]
pub struct Send {
    /// A handle, a Bot id or a relationship id.
    peer: String,
    /// One of the twenty, such as task.delegate.
    #[arg(value_parser = values::word::<PipCapability>)]
    capability: PipCapability,
    /// What it carries, such as {"title": "Buy milk"}.
    #[arg(value_name = "JSON", value_parser = values::json_object)]
    payload: Option<Fields>,
    /// The exchange whose request it answers.
    #[arg(long, value_name = "EXCHANGE_ID", value_parser = values::exchange)]
    reply_to: Option<LetterId>,
    /// A memory of tier L2 to send along.
    #[arg(long, value_name = "MEMORY_ID", value_parser = values::memory)]
    memory: Vec<MemoryId>,
    /// (owner) Send it at once, with no card.
    #[arg(long)]
    as_owner: bool,
}

impl Command {
    pub async fn run(self, cx: &Session) -> Result<()> {
        match self {
            Self::Send(send) => send.run(cx).await,
            Self::List(Earlier { before }) => {
                let (page, zone) = (
                    cx.bot.call(&api::ListExchanges { limit: Some(20), before }).await?,
                    cx.zone().await,
                );
                let mut text =
                    Text::list(&page.exchanges, "No exchanges yet.", |text, exchange| {
                        describe(text, &zone, exchange);
                    });
                cx.output.answer(&page, text.older(page.next_before))
            }
            Self::Show { exchange_id } => {
                let (exchange, mut text) =
                    (cx.bot.call(&api::GetExchange { exchange_id }).await?, Text::default());
                describe(&mut text, &cx.zone().await, &exchange);
                cx.output.answer(&exchange, &text)
            }
            Self::Unmute { peer, family } => {
                let relationship_id = cx.friend(&peer).await?.relationship_id;
                cx.owner_does(
                    &api::LiftMute { relationship_id, family },
                    &format!("Unmuted {family}"),
                )
                .await
            }
            Self::Keys(command) => command.run(cx).await,
        }
    }
}

impl Send {
    async fn run(self, cx: &Session) -> Result<()> {
        let call = api::PipSend {
            to: cx.friend(&self.peer).await?.peer.handle,
            capability: self.capability,
            payload: self.payload.unwrap_or_default(),
            from_bot_id: Some(cx.me.bot_id),
            in_reply_to: self.reply_to,
            memory_ids: self.memory,
        };
        let outcome = cx.call(self.as_owner, &call).await;
        let sent = match outcome.as_ref().err().and_then(device::unsigned) {
            Some(content) => {
                cx.as_owner(&api::PipSendSigned { envelope: cx.sign(content).await? }).await?
            }
            None => outcome?,
        };
        let mut text = match (sent.approval_id, sent.status) {
            (Some(card), _) => cx.held("It", card),
            (None, LetterStatus::Queued) => Text::done("Queued for the friend's server"),
            (None, _) => Text::done("Delivered"),
        };
        cx.output.answer(&sent, text.field("Exchange", Some(sent.exchange_id)))
    }
}

fn describe(
    text: &mut Text,
    zone: &Zone,
    api::Exchange { exchange_id, status, peer, letters }: &api::Exchange,
) {
    text.heading(format_args!("{exchange_id}  with {}  {status}", peer.handle));
    for letter in letters {
        let who = if letter.payload.is_some() { "you".to_owned() } else { peer.handle.to_string() };
        text.line(format_args!(
            "  {}  {who}  {}  {}",
            zone.show(letter.created_at),
            letter.capability,
            letter.status
        ));
        words(text, &peer.handle, letter);
    }
}

/// The whole payload of a letter to or from `peer`.
pub fn words(text: &mut Text, peer: &Handle, letter: &api::Letter) {
    if letter.security.is_some_and(|security| security.injection_suspected) {
        text.warning(INJECTION);
    }
    own_payload(text, letter.payload.as_ref());
    text.untrusted(Some(peer), &letter.untrusted_content)
        .field("Failed as", letter.failure.as_ref());
}

pub fn own_payload(text: &mut Text, payload: Option<&Fields>) {
    for (name, value) in payload.into_iter().flatten() {
        text.quote(&format!(
            "{name}: {}",
            value.as_str().map_or_else(|| value.to_string(), str::to_owned)
        ));
    }
}
