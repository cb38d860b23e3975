//! The one way out for a letter that has been decided on: screen, sign, check again, send.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::keys;
use crate::{
    access::{Authority, Claim},
    calendar::all_busy,
    effects::{
        cards::{self, Verdict},
        pip::{letters, rules},
    },
    outbound::{screen_of, until_current},
    policy::limits::{self, HOUR, MINUTE},
    services::Services,
    store::{AccountKey, Db, Letter, NoSubject, Tx},
    wire::{
        error::{Code, Error, Result},
        fact::Actor,
        id::{ApprovalId, OwnerId},
        pip::{
            envelope::{self, Body, Content, Envelope, LIFE},
            fact::PipFact,
            keys::Custody,
            payload::{Confirmation, Terms},
        },
        time::Timestamp,
    },
};

/// An envelope that was signed elsewhere, and that has passed every check.
#[derive(Debug, Clone)]
pub struct Proof {
    pub envelope: Envelope,
    pub body: Body,
}

impl Proof {
    /// Checks that `value` is a fresh envelope under the current key of `owner`.
    pub fn check(db: &mut Db, owner: OwnerId, value: Value, now: Timestamp) -> Result<Self> {
        let ((envelope, body), key) = (Envelope::open(value)?, db.account_key(owner)?);
        envelope.verify(&body, (key.epoch, &key.public_key))?;
        body.check_fresh(now)?;
        if db.is_pip_nonce_spent(owner, &body.nonce)? {
            Err(replayed())
        } else {
            Ok(Self { envelope, body })
        }
    }

    /// Spends its nonce for `letter`, if its key is still current and its id unused.
    pub fn spend(&self, tx: &mut Tx<'_>, letter: &Letter) -> Result<()> {
        let (Self { body, .. }, owner) = (self, letter.sender_owner);
        if tx.account_key(owner)?.epoch != body.key_epoch {
            return Err(envelope::key_mismatch());
        }
        if tx.is_pip_nonce_spent(owner, &body.nonce)? {
            return Err(replayed());
        }
        if tx.letter_named(letter.sender_bot, &body.id)?.is_some_and(|known| known.id != letter.id)
        {
            return Err(Code::InvalidState.because("id: this Bot has used it before"));
        }
        tx.spend_pip_nonce(owner, &body.nonce, body.issued_at + LIFE + MINUTE)
    }
}

fn replayed() -> Error {
    Code::NonceReplayed.because("nonce: it has been used before")
}

/// Records for `reader` that an envelope was refused, and returns that refusal.
pub async fn record_refusal(
    services: &Services,
    actor: Actor,
    reader: OwnerId,
    refusal: Error,
) -> Error {
    let fact = PipFact::Refused { code: refusal.code() }.into();
    let recorded = services.store.commit(move |tx| tx.audit(actor, NoSubject, &[reader], &fact));
    recorded.await.err().unwrap_or(refusal)
}

/// Refuses one more letter from the sender of `letter`, if it has had its hour's share.
pub fn check_budget(db: &mut Db, services: &Services, letter: &Letter) -> Result<()> {
    let budget = services.limits.pip_sends_per_bot_per_hour;
    // A model's drafts must not use up what the person may send.
    let is_draft = letter.envelope.is_none();
    if limits::is_full(
        db.letters_since(letter.sender_bot, letter.created_at - HOUR, is_draft)?,
        budget,
    ) {
        let advice =
            format!("a Bot may send {budget} requests and answers an hour; try again later");
        return Err(Code::RateLimited.because(advice).retry_after(10 * MINUTE));
    }
    Ok(())
}

/// What the envelope of `letter` says.
pub fn content(db: &mut Db, services: &Services, letter: &Letter) -> Result<Content> {
    let (sender, recipient) = (db.get(letter.sender_bot)?, db.get(letter.recipient_bot)?);
    let address = |own, other| services.federation.address(own, other);
    Ok(Content {
        id: letter.envelope_id.clone(),
        capability: letter.capability.to_string(),
        from: address(&sender, &recipient),
        to: address(&recipient, &sender),
        in_reply_to: letter
            .reply_to
            .map(|id| db.get(id))
            .transpose()?
            .map(|request| request.envelope_id),
        payload: letter.payload.0.clone(),
    })
}

/// Signs `content` with `key`, which must be in the server's custody.
pub fn stamp(services: &Services, content: Content, key: &AccountKey) -> Result<Envelope> {
    Envelope::stamp(
        content,
        (key.epoch, &keys::open(&services.master_key, key)?),
        services.clock.now(),
    )
}

/// Whose word lets a letter out.
#[derive(Debug, Clone)]
pub struct Decider {
    pub actor: Actor,
    /// Their token, which must still be good when the letter leaves.
    pub authority: Option<Authority>,
    pub claim: Option<Claim>,
}

impl Decider {
    /// The owner's standing permission.
    pub const POLICY: Self = Self { actor: Actor::AutoApprove, authority: None, claim: None };
}

/// A letter that is to leave now.
#[derive(Debug, Clone)]
pub struct Post {
    pub letter: Letter,
    /// Its envelope, if a device signed it.
    pub proof: Option<Proof>,
    /// The card that is decided by sending it.
    pub card: Option<(ApprovalId, Verdict)>,
    pub decider: Decider,
}

impl Post {
    /// Sends it. Returns it as it was sent, and what `answer` makes of that for the caller.
    pub async fn send<T: Serialize + Send + 'static>(
        self,
        services: &Arc<Services>,
        answer: impl Fn(&Letter) -> T + Clone + Send + Sync + 'static,
    ) -> Result<(Letter, T)> {
        self.check_calendar(services).await?;
        until_current(|_| self.clone().attempt(services, answer.clone())).await
    }

    /// Refuses to confirm a time at which the sender's owner is busy.
    async fn check_calendar(&self, services: &Arc<Services>) -> Result<()> {
        let Terms::Confirmation(Confirmation { slot }) = self.letter.content()?.terms else {
            return Ok(());
        };
        let owner = self.letter.sender_owner;
        if all_busy(services, owner, slot.0, owner).await?.is_empty() {
            Ok(())
        } else {
            Err(Code::CalendarConflict
                .because("slot: your calendar has some of that time taken; choose another"))
        }
    }

    async fn attempt<T: Serialize + Send + 'static>(
        mut self,
        services: &Arc<Services>,
        answer: impl Fn(&Letter) -> T + Send + 'static,
    ) -> Result<(Letter, T)> {
        let (letter, reader, owner) =
            (self.letter.clone(), services.clone(), self.letter.sender_owner);
        let read = services.store.read(move |db| {
            rules::check(db, &letter, reader.clock.now())?;
            let account = db.get(owner)?;
            let screen = screen_of(db, &reader.gates, &account)?;
            Ok((screen, account.version, db.account_key(owner)?, content(db, &reader, &letter)?))
        });
        let (screen, version, key, content) = read.await?;

        // A device may sign fields that are no part of the payload, and they leave too.
        let words = self.proof.as_ref().map_or(&content.payload, |proof| &proof.envelope.body);
        self.letter.injection =
            screen.data(words).map_err(|blocked| blocked.refusal("payload"))?.injection;
        let proof = if let Some(proof) = self.proof.take() {
            proof
        } else if key.custody == Custody::Device {
            return Err(keys::on_device().with("unsigned", content));
        } else {
            let envelope = stamp(services, content, &key)?;
            Proof { body: envelope.read()?, envelope }
        };
        self.letter.envelope = Some(proof.envelope.clone());

        let writer = services.clone();
        let commit = services.store.commit(move |tx| {
            let write = |tx: &mut Tx<'_>| {
                if tx.owner_version(owner)? != version || tx.account_key(owner)?.epoch != key.epoch
                {
                    return Err(Error::stale());
                }
                let letter = self.write(tx, &writer, &proof)?;
                let answer = answer(&letter);
                self.decider.claim.iter().try_for_each(|claim| claim.record(tx, &answer))?;
                Ok((letter, answer))
            };
            match &self.decider.authority {
                Some(authority) => authority.exercise(tx, write),
                None => write(tx),
            }
        });
        commit.await
    }

    fn write(&self, tx: &mut Tx<'_>, services: &Services, proof: &Proof) -> Result<Letter> {
        let (mut letter, now) = (self.letter.clone(), tx.now());
        let card = self
            .card
            .as_ref()
            .map(|(id, verdict)| tx.get(*id).map(|card| (card, verdict)))
            .transpose()?;
        match &card {
            Some((card, _)) => cards::check_pending(card, now)?,
            None => check_budget(tx, services, &letter)?,
        }
        let friendship = rules::check(tx, &letter, now)?;
        if letter.is_unattended && !tx.get(letter.sender_owner)?.auto_share_availability {
            return Err(Code::InvalidState.because("availability is no longer shared"));
        }
        proof.spend(tx, &letter)?;
        card.into_iter().try_for_each(|(card, verdict)| cards::decide(tx, card, verdict, None))?;
        letters::send(tx, &mut letter, &friendship, self.decider.actor).map(|()| letter)
    }
}
