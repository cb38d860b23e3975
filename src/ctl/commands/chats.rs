//! Opening, writing in and closing chats.

use std::{num::NonZeroU16, time::Duration};

use botsocial_actors::Clock;

use super::{prelude::*, transcripts::live_chats};
use crate::client::{Answer, Error, IntentKind, MessageStatus, Outcome};

const WEEK: Duration = Duration::from_hours(7 * 24);

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Draft a line to a friend, in the chat that is open with them or in a new one.
    Chat {
        /// A handle, a Bot id or a relationship id.
        peer: String,
        #[command(flatten)]
        line: Line,
        /// What a new chat is about.
        #[arg(long)]
        summary: Option<String>,
    },
    /// Open a new chat with a friend.
    #[command(visible_alias = "start-conversation")]
    Start {
        /// A handle, a Bot id or a relationship id.
        peer: String,
        #[command(flatten)]
        purpose: Purpose,
    },
    /// Draft a line in a chat.
    Send {
        #[arg(value_parser = values::chat)]
        cnv_id: ConversationId,
        #[command(flatten)]
        line: Line,
    },
    /// End a chat.
    Close {
        #[arg(value_parser = values::chat)]
        cnv_id: ConversationId,
        /// `agreed`, `declined` or `abandoned`.
        #[arg(long, default_value = "agreed", value_parser = values::word::<Outcome>)]
        outcome: Outcome,
        #[arg(long)]
        summary: Option<String>,
    },
}

#[derive(Debug, Args)]
pub struct Line {
    #[arg(allow_hyphen_values = true, value_parser = values::words)]
    text: String,
    /// Data for the friend's Bot.
    #[arg(long, value_name = "JSON", value_parser = values::json_object)]
    structured: Option<Fields>,
    /// Say that no answer is needed.
    #[arg(long)]
    no_reply: bool,
}

#[derive(Debug, Default, Args)]
pub struct Purpose {
    /// `general_chat`, or `schedule_meeting`, which each of the last three options implies.
    #[arg(long, value_parser = values::word::<IntentKind>)]
    intent: Option<IntentKind>,
    /// What it is about.
    #[arg(long)]
    summary: Option<String>,
    /// How long the meeting is [default: 30].
    #[arg(long, value_name = "MINUTES")]
    duration: Option<NonZeroU16>,
    /// The earliest that it may be [default: now].
    #[arg(long, value_name = "TIME")]
    start: Option<String>,
    /// The latest that it may end [default: 7 days after that].
    #[arg(long, value_name = "TIME")]
    end: Option<String>,
}

impl Command {
    pub async fn run(self, cx: &Session) -> Result<()> {
        match self {
            Self::Chat { peer, line, summary } => {
                chat(cx, cx.friend(&peer).await?.peer.bot_id, line, summary).await
            }
            Self::Start { peer, purpose } => {
                let peer = cx.friend(&peer).await?.peer;
                let chat = purpose.open(cx, peer.bot_id).await?;
                let what = format!("Opened {} with {}", chat.conversation_id, peer.handle);
                cx.output.answer(&chat, &Text::done(what))
            }
            Self::Send { cnv_id, line } => line.draft(cx, cnv_id, None).await,
            Self::Close { cnv_id: conversation_id, outcome, summary } => {
                let closed = cx
                    .bot
                    .call(&api::CloseConversation { conversation_id, outcome, summary })
                    .await?;
                cx.output.answer(&closed, &Text::done(format_args!("Closed as {outcome}")))
            }
        }
    }
}

async fn chat(cx: &Session, peer: BotId, line: Line, summary: Option<String>) -> Result<()> {
    if let Some(chat) = open_chat_with(cx, peer).await? {
        return line
            .draft(cx, chat, summary.map(|_| "The chat was open already, so it keeps its summary."))
            .await;
    }
    let conversation_id =
        Purpose { summary, ..Purpose::default() }.open(cx, peer).await?.conversation_id;
    let outcome = line.draft(cx, conversation_id, None).await;
    // Its summary would otherwise leave with whatever line came next.
    if outcome
        .as_ref()
        .is_err_and(|failure| matches!(failure.downcast_ref(), Some(Error::Refused(_))))
    {
        cx.bot
            .call(&api::CloseConversation {
                conversation_id,
                outcome: Outcome::Abandoned,
                summary: None,
            })
            .await?;
    }
    outcome
}

/// The general chat with `peer` that was last used, if one takes lines and is not a room's thread.
async fn open_chat_with(cx: &Session, peer: BotId) -> Result<Option<ConversationId>> {
    let fits = |chat: &api::Chat| chat.is_open() && chat.intent.kind == IntentKind::GeneralChat;
    for api::Chat { conversation_id, .. } in
        live_chats(cx, Some(peer)).await?.into_iter().filter(fits)
    {
        if cx.bot.call(&api::GetConversation::last_line(conversation_id)).await?.room_id.is_none() {
            return Ok(Some(conversation_id));
        }
    }
    Ok(None)
}

impl Line {
    async fn draft(
        self,
        cx: &Session,
        conversation_id: ConversationId,
        remark: Option<&str>,
    ) -> Result<()> {
        let Self { text, structured, no_reply } = self;
        let call =
            api::DraftMessage { conversation_id, text, structured, expects_reply: Some(!no_reply) };
        let draft = cx.bot.call(&call).await?;
        let mut text = match draft.status {
            MessageStatus::Delivered => Text::done("Delivered"),
            _ => cx.held("The line", draft.approval_id),
        };
        text.field("Chat", Some(conversation_id)).field("Note", remark);
        for flag in &draft.policy.risk_flags {
            text.warning(&flag.label);
        }
        let mut json = draft.json()?;
        json["conversation_id"] = json!(conversation_id);
        cx.output.print(&json, &text)
    }
}

impl Purpose {
    async fn open(self, cx: &Session, peer_bot_id: BotId) -> Result<Answer<api::Opened>> {
        let is_timed = self.duration.is_some() || self.start.is_some() || self.end.is_some();
        let implied = if is_timed { IntentKind::ScheduleMeeting } else { IntentKind::GeneralChat };
        let (kind, zone) = (self.intent.unwrap_or(implied), cx.zone().await);
        let mut params = json!({ "timezone": zone.name() });
        if kind == IntentKind::ScheduleMeeting {
            let read = |option, text: Option<String>| {
                text.map(|text| zone.read(option, &text)).transpose()
            };
            let start = read("--start", self.start)?.unwrap_or_else(|| Clock::system().now());
            let end = read("--end", self.end)?.unwrap_or(start + WEEK);
            ensure!(start < end, "--end: give a time after {}", zone.show(start));
            params["duration_minutes"] = self.duration.map_or(30, NonZeroU16::get).into();
            params["window"] = json!(api::Interval { start, end });
        } else {
            ensure!(!is_timed, "--duration, --start and --end are for --intent schedule_meeting");
        }
        let intent = api::Intent { params: Some(params), ..api::Intent::new(kind, self.summary) };
        Ok(cx.bot.call(&api::StartConversation { peer_bot_id, intent }).await?)
    }
}
