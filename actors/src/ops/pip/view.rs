//! Letters and exchanges as one side sees them.

use serde_json::Value;

use crate::{
    effects::pip::letters,
    ops::prelude::*,
    store::{Letter, Party},
    wire::{
        calendar::Params,
        line::Security,
        pip::{LetterStatus, capability::PipCapability, envelope::Envelope, payload::Payload},
        untrusted::{Audience, Untrusted},
        views::PublicBot,
        words,
    },
};

#[derive(Serialize, JsonSchema)]
pub struct LetterView {
    capability: PipCapability,
    status: LetterStatus,
    #[serde(flatten)]
    direction: Direction,
    /// Null until it is signed. A model gets only those that open an exchange of its own: the
    /// others hold the friend's words.
    envelope: Option<Envelope>,
    created_at: Timestamp,
    delivered_at: Option<Timestamp>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "direction", rename_all = "lowercase")]
enum Direction {
    Outbound {
        #[schemars(with = "Payload")]
        payload: Params,
        /// Auto-share sent it.
        auto_shared: bool,
        /// The code of the refusal by which it failed.
        #[serde(skip_serializing_if = "Option::is_none")]
        failure: Option<String>,
    },
    Inbound {
        #[serde(flatten)]
        words: Untrusted<Value>,
        security: Security,
        /// It can still be answered.
        expects_reply: bool,
    },
}

impl LetterView {
    pub fn new(cx: &Scope, letter: Letter) -> Self {
        let Letter { capability, status, payload, envelope, created_at, delivered_at, .. } = letter;
        let is_own = letter.sender_owner == cx.caller.owner;
        // An answer names its request by an id that the friend chose.
        let envelope = envelope.filter(|_| {
            (is_own && letter.reply_to.is_none()) || cx.caller.audience() == Audience::Program
        });
        if is_own {
            let direction = Direction::Outbound {
                payload,
                auto_shared: letter.is_unattended,
                failure: letter.failure,
            };
            return Self { capability, status, direction, envelope, created_at, delivered_at };
        }
        Self {
            capability,
            status,
            direction: Direction::Inbound {
                words: Value::from(payload.0).into(),
                security: Security { injection_suspected: letter.injection },
                expects_reply: letter.is_open,
            },
            envelope,
            // When it was drafted is its sender's business.
            created_at: delivered_at.unwrap_or(created_at),
            delivered_at,
        }
    }
}

words! {
    /// Whose turn it is in an exchange.
    ExchangeStatus {
        /// This side's: a request waits for its answer, or a letter for its approval.
        AwaitingOwner = "awaiting_owner",
        /// The friend's.
        AwaitingFriend = "awaiting_friend",
        /// Nobody's.
        Ended = "ended",
    }
}

#[derive(Serialize, JsonSchema)]
pub struct ExchangeView {
    exchange_id: LetterId,
    /// That of the request which opened it.
    capability: PipCapability,
    status: ExchangeStatus,
    relationship_id: RelationshipId,
    /// The caller's Bot.
    bot_id: BotId,
    peer: PublicBot,
    /// Oldest first. The friend's appear once they are delivered.
    letters: Vec<LetterView>,
}

impl ExchangeView {
    /// The exchange that `first` opened, for its side `own`.
    pub fn load(db: &mut Db, cx: &Scope, first: &Letter, own: Party) -> Result<Self> {
        let mut letters = db.letters_in(first.id)?;
        letters.retain(|letter| letter.parties().any(|party| party == own));
        let is_ours = |letter: &Letter| letter.sender() == own;
        let waits_here = |letter: &Letter| {
            if is_ours(letter) {
                letter.status == LetterStatus::PendingApproval
            } else {
                letter.is_open
            }
        };
        // Whether the friend has closed a request in silence is not this side's to know.
        let last = letters.iter().rfind(|letter| {
            matches!(letter.status, LetterStatus::Queued | LetterStatus::Delivered)
        });
        let status = if letters.iter().any(waits_here) {
            ExchangeStatus::AwaitingOwner
        } else if last.is_some_and(|last| is_ours(last) && last.capability.is_request())
            && db.get(first.relationship_id)?.status.is_live()
        {
            ExchangeStatus::AwaitingFriend
        } else {
            ExchangeStatus::Ended
        };
        let peer = if is_ours(first) { first.recipient_bot } else { first.sender_bot };
        Ok(Self {
            exchange_id: first.id,
            capability: first.capability,
            status,
            relationship_id: first.relationship_id,
            bot_id: own.bot,
            peer: db.public_bot(peer)?,
            letters: letters.into_iter().map(|letter| LetterView::new(cx, letter)).collect(),
        })
    }
}

/// A letter on a card: one that is to leave, or one that has come.
#[derive(Serialize, JsonSchema)]
pub struct CardLetter {
    exchange_id: LetterId,
    pub from: PublicBot,
    pub to: PublicBot,
    #[serde(flatten)]
    letter: LetterView,
    /// The answer that the Bot proposes. Approving sends it.
    #[serde(skip_serializing_if = "Option::is_none")]
    draft: Option<Draft>,
    /// It confirms a time that auto-share gave out, which approving puts in the calendar.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    books_on_approval: bool,
}

#[derive(Serialize, JsonSchema)]
struct Draft {
    capability: PipCapability,
    #[schemars(with = "Payload")]
    payload: Params,
}

impl CardLetter {
    /// The letter, and the card in one line with no peer's words.
    pub fn load(db: &mut Db, cx: &Scope, id: LetterId, is_pending: bool) -> Result<(Self, String)> {
        let letter = db.get(id)?;
        let (from, to, capability) = (
            db.public_bot(letter.sender_bot)?,
            db.public_bot(letter.recipient_bot)?,
            letter.capability,
        );
        let is_own = letter.sender_owner == cx.caller.owner;
        let takes_draft = is_pending && !is_own && !capability.is_plain_consent();
        let draft = if takes_draft { letters::drafts_for(db, &letter)?.pop() } else { None };
        let request = letter.reply_to.map(|id| db.get(id)).transpose()?;
        let books_on_approval = !is_own
            && capability == PipCapability::SchedulingConfirm
            && request.is_some_and(|request| request.is_unattended);

        let answer = draft.as_ref().map(|draft| draft.capability).or(capability.acceptance());
        let summary = match answer {
            _ if is_own => format!("Send {capability} to {}", to.handle),
            _ if books_on_approval => format!("Book the time that {} has picked", from.handle),
            Some(answer) if letter.is_open || !is_pending => {
                format!("Answer {capability} from {} with {answer}", from.handle)
            }
            _ => format!("Acknowledge {capability} from {}", from.handle),
        };
        let draft = draft.map(|Letter { capability, payload, .. }| Draft { capability, payload });
        let exchange_id = letter.exchange_id;
        Ok((
            Self {
                exchange_id,
                from,
                to,
                letter: LetterView::new(cx, letter),
                draft,
                books_on_approval,
            },
            summary,
        ))
    }
}
