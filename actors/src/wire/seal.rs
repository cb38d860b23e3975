//! The places in which something is sealed with the master key.

use std::fmt;

use super::{
    file::FileRef,
    id::{BotId, InviteId, OwnerId},
};

/// What a seal is bound to, so that it opens nowhere else. A rotation must visit each of these.
#[derive(Debug, Clone, Copy)]
pub enum Place<'a> {
    PlatformKey {
        kid: &'a str,
    },
    BotKey {
        bot: BotId,
        kid: &'a str,
    },
    AccountKey {
        owner: OwnerId,
        epoch: i32,
    },
    InviteCode(InviteId),
    WebhookSecret(BotId),
    WebhookTarget(BotId),
    CalDav(OwnerId),
    File(&'a FileRef),
    /// The master key that a rotation is replacing.
    RetiredKey,
    /// A message between nodes, under its subject. It is never stored.
    Bus(&'a str),
}

/// The seal's associated data. Stored seals depend on every character.
impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PlatformKey { kid } => write!(f, "platform:{kid}"),
            Self::BotKey { bot, kid } => write!(f, "{bot}:{kid}"),
            Self::AccountKey { owner, epoch } => write!(f, "{owner}:pip_{epoch}"),
            Self::InviteCode(invite) => write!(f, "{invite}"),
            Self::WebhookSecret(bot) => write!(f, "webhook secret:{bot}"),
            Self::WebhookTarget(bot) => write!(f, "webhook:{bot}"),
            Self::CalDav(owner) => write!(f, "caldav:{owner}"),
            Self::File(file) => write!(f, "attachment:{}:{}", file.id, file.sha256),
            Self::Bus(subject) => write!(f, "bus:{subject}"),
            Self::RetiredKey => f.write_str("retired master key"),
        }
    }
}
