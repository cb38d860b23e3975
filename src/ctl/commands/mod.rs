//! The commands that act as a Bot or as its owner, a file for each subject.

mod account;
mod approvals;
mod audit;
mod audit_export;
mod calendar;
mod chats;
mod events;
mod friends;
mod invites;
mod keys;
mod memories;
mod pending;
mod pip;
mod register;
mod requests;
mod transcripts;
mod values;
mod webhook;

use prelude::*;

pub use self::{audit_export::VerifyAudit, register::Register};

/// What each file of commands needs.
mod prelude {
    pub use anyhow::{Context, Result, bail, ensure};
    pub use clap::{Args, Subcommand};
    pub use serde_json::{Value, json};

    pub(super) use super::values::{self, Capabilities, Earlier};
    pub use crate::{
        client::{
            ApprovalId, BookingId, BotId, ConversationId, Fields, GrantId, Handle, RelationshipId,
            Secret, Seq, api,
        },
        ctl::{
            output::Failure,
            session::Session,
            text::Text,
            times::{Span, Zone},
        },
    };
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Show what is new, and what waits for the Bot or its owner.
    #[command(visible_alias = "status")]
    Pending,
    #[command(flatten)]
    Events(events::Command),
    #[command(flatten)]
    Invites(invites::Command),
    #[command(flatten)]
    Friends(friends::Command),
    #[command(flatten)]
    Chats(chats::Command),
    #[command(flatten)]
    Transcripts(transcripts::Command),
    #[command(flatten)]
    Calendar(calendar::Command),
    #[command(flatten)]
    Approvals(approvals::Command),
    /// Typed requests between friends by babot/1, and the keys that sign them.
    #[command(subcommand)]
    Pip(pip::Command),
    /// (owner) Keep memories, and say which may leave.
    #[command(subcommand)]
    Memory(memories::Command),
    /// Show or set where pushes go.
    Webhook {
        #[command(subcommand)]
        command: Option<webhook::Command>,
    },
    /// (owner) Show the newest audit records, and whether their chain is whole.
    Audit(audit::Audit),
    /// (owner) Save all audit records, signed by the server.
    ExportAudit(audit_export::ExportAudit),
    #[command(flatten)]
    Account(account::Command),
}

impl Command {
    pub async fn run(self, cx: &Session) -> Result<()> {
        match self {
            Self::Pending => pending::show(cx).await,
            Self::Events(command) => command.run(cx).await,
            Self::Invites(command) => command.run(cx).await,
            Self::Friends(command) => command.run(cx).await,
            Self::Chats(command) => command.run(cx).await,
            Self::Transcripts(command) => command.run(cx).await,
            Self::Calendar(command) => command.run(cx).await,
            Self::Approvals(command) => command.run(cx).await,
            Self::Webhook { command } => command.unwrap_or(webhook::Command::Show).run(cx).await,
            Self::Pip(command) => command.run(cx).await,
            Self::Memory(command) => command.run(cx).await,
            Self::Audit(audit) => audit.run(cx).await,
            Self::ExportAudit(export) => export.run(cx).await,
            Self::Account(command) => command.run(cx).await,
        }
    }
}

impl Session {
    /// Says that `what` has not happened yet, and where the owner decides.
    fn held(&self, what: &str, card: ApprovalId) -> Text {
        let mut text = Text::of(format_args!("{what} waits for the owner's approval ({card})."));
        text.field("They decide at", Some(format_args!("{}#/approvals/{card}", self.console())));
        text
    }
}
