//! Refusals that leave a record. Only the refused side can read it.

use crate::{
    policy::{self, limits::DAY, reach::Denial, screen::Blocked},
    store::{NoSubject, Party, Tx},
    wire::{
        error::{Code, Error, Result},
        event::Event,
        fact::{Actor, Fact, Particulars},
        id::{BotId, ConversationId},
        untrusted::Trust,
        views::{Action, Ruling},
    },
};

/// The record of what policy made of `action`.
pub fn ruling<'a>(
    action: Action,
    decision: Ruling,
    reasons: &'a [String],
    particulars: Particulars<'a>,
) -> Fact<'a> {
    Fact::PolicyDecision { action, decision, reasons, policy_version: policy::VERSION, particulars }
}

/// What a Bot tried to do.
#[derive(Debug, Clone, Copy)]
pub struct Attempted {
    pub action: Action,
    pub actor: Actor,
    pub sender: Party,
    pub recipient: BotId,
    pub chat: Option<ConversationId>,
}

impl Attempted {
    /// Records that the sender may not reach the recipient, and refuses.
    pub fn deny<T>(&self, tx: &mut Tx<'_>, denial: Denial) -> Result<T> {
        let mut refusal = Error::from(denial);
        match denial {
            Denial::NoRelationship => {
                let fact = Fact::PolicyDenied { code: Code::NoRelationship };
                tx.audit(self.actor, self.recipient, &[self.sender.owner], &fact)?;
            }
            Denial::Paused => self.record(tx, "relationship_paused", Particulars::None {})?,
            Denial::NotGranted => {
                self.record(tx, "capability_not_granted:chat.public", Particulars::None {})?;
            }
            Denial::NotShared => {
                self.record(tx, "grant.reply_only:chat.public", Particulars::None {})?;
                refusal = self.ask_to_share(tx, refusal)?;
            }
        }
        Err(tx.keep(refusal))
    }

    /// Records that the screen stopped the text in `field`, and refuses.
    pub fn block<T>(&self, tx: &mut Tx<'_>, field: &str, blocked: &Blocked) -> Result<T> {
        self.record(tx, "dlp.blocked", Particulars::Blocked { categories: &blocked.0 })?;
        Err(tx.keep(blocked.refusal(field)))
    }

    /// Records a denial for `reason`.
    pub fn record(
        &self,
        tx: &mut Tx<'_>,
        reason: &str,
        particulars: Particulars<'_>,
    ) -> Result<()> {
        let reasons = [reason.to_owned()];
        let fact = ruling(self.action, Ruling::Deny, &reasons, particulars);
        match self.chat {
            Some(chat) => tx.audit(self.actor, chat, &[self.sender.owner], &fact),
            None => tx.audit(self.actor, NoSubject, &[self.sender.owner], &fact),
        }
    }

    /// Tells the recipient, at most once a day and with none of the sender's words.
    fn ask_to_share(&self, tx: &mut Tx<'_>, refusal: Error) -> Result<Error> {
        let Some(mut friendship) = tx.friendship(self.sender.bot, self.recipient)? else {
            return Ok(refusal);
        };
        if friendship.share_requested_at.is_none_or(|last| last + DAY <= tx.now()) {
            friendship.share_requested_at = Some(tx.now());
            tx.update(&friendship)?;
            let event = Event::ShareRequested {
                relationship_id: friendship.id,
                bot_id: self.recipient,
                from: &tx.public_bot(self.sender.bot)?,
                attempted: self.action,
                trust: Trust::Platform,
                note: "A friend's Bot would like to write first. \
                    Only this Bot's owner can allow it.",
            };
            tx.emit(friendship.other(self.sender.bot), &event)?;
        }
        Ok(refusal.with("bot_id", self.recipient).with("relationship_id", friendship.id))
    }
}
