use serde_json::Value;

use super::Saying;
use crate::{
    effects::pip::{letters, rules},
    ops::prelude::*,
    outbound::{screen_of, until_current},
    pip::{
        availability,
        post::{self, Post},
    },
    policy::{holds, reach::Denial, screen},
    store::Letter,
    wire::{
        json::Fields,
        line::{Flag, HoldReason},
        name::BotRef,
        pip::{
            LetterStatus, Tier,
            capability::PipCapability,
            envelope::Envelope,
            payload::{self, MOST_MEMORIES, Payload},
        },
    },
};

/// Sends a friend one typed request or answer by babot/1: about a time, an introduction, a task, a
/// boundary, a playdate, a challenge or a fusion. `pending_approval` means that it has not left: show
/// the owner its card. An answer names the request in `in_reply_to`.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct PipSend {
    /// The friend: `@name`, or `@name@host` on another server.
    to: Option<BotRef>,
    #[schemars(with = "Option<PipCapability>")]
    capability: Option<String>,
    /// What that capability carries.
    #[schemars(with = "Option<Payload>")]
    payload: Option<Fields>,
    /// Which of the owner's Bots sends. By default the oldest that is this friend's friend.
    from_bot_id: Option<BotRef>,
    /// The `exchange_id` of the request, or the `id` in its envelope.
    in_reply_to: Option<String>,
    /// Up to 10 memories of tier L2, whose texts go along.
    memory_ids: Option<Vec<MemoryId>>,
    /// From a login whose key is on a device: the signed envelope, in place of all the above.
    #[schemars(with = "Option<Envelope>")]
    envelope: Option<Value>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct PipSent {
    exchange_id: LetterId,
    status: LetterStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    approval_id: Option<ApprovalId>,
    /// Present if the screen found something.
    #[serde(skip_serializing_if = "Option::is_none")]
    hold_reason: Option<HoldReason>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    risk_flags: Vec<Flag>,
    /// Present once it is signed.
    #[serde(skip_serializing_if = "Option::is_none")]
    envelope: Option<Envelope>,
}

impl PipSent {
    fn of(letter: &Letter) -> Self {
        let (exchange_id, status, envelope) =
            (letter.exchange_id, letter.status, letter.envelope.clone());
        Self {
            exchange_id,
            status,
            approval_id: None,
            hold_reason: None,
            risk_flags: Vec::new(),
            envelope,
        }
    }
}

impl PipSend {
    fn letter(&self, db: &mut Db, cx: &Scope) -> Result<Letter> {
        let missing = |field| Error::invalid(field, "add it to the request");
        let capability = self.capability.as_deref().ok_or_else(|| missing("capability"))?;
        let mut payload = self.payload.clone().unwrap_or_default();
        payload.insert("memories".to_owned(), self.memories(db, cx)?.into());
        // A request that is wrong in itself is refused before anything is looked up.
        Payload::read(payload::capability(capability)?, &payload)?;

        let to = match self.to.clone().ok_or_else(|| missing("to"))? {
            BotRef::Handle(handle) => BotRef::Handle(cx.services.federation.localise(&handle)),
            id @ BotRef::Id(_) => id,
        };
        let senders = match &self.from_bot_id {
            Some(name) => vec![cx.caller.own_bot_named(db, name)?],
            None => cx.caller.bots(db)?,
        };
        for sender in senders {
            match super::friendship_with(db, sender.id, &to) {
                Err(refusal) if refusal.code() == Code::NoRelationship => {}
                friendship => {
                    let saying = Saying {
                        capability,
                        payload: &payload,
                        in_reply_to: self.in_reply_to.as_deref(),
                    };
                    return saying.letter(db, &friendship?, sender.id, cx.now);
                }
            }
        }
        Err(Denial::NoRelationship.into())
    }

    /// The texts of the cited memories. One that does not exist is refused like one that is private.
    fn memories(&self, db: &mut Db, cx: &Scope) -> Result<Vec<String>> {
        let ids = self.memory_ids.as_deref().unwrap_or_default();
        if ids.len() > MOST_MEMORIES {
            return Err(Error::invalid("memory_ids", format!("give at most {MOST_MEMORIES}")));
        }
        let text = |id: &MemoryId| {
            let own = db.find(*id)?.filter(|memory| memory.owner_id == cx.caller.owner);
            let shareable = own.filter(|memory| memory.effective_tier() == Tier::Shareable);
            shareable.map(|memory| memory.body).ok_or_else(|| {
                Code::MemoryNotShareable
                    .because("memory_ids: cite only memories that the owner has marked L2")
            })
        };
        ids.iter().map(text).collect()
    }
}

impl Operation for PipSend {
    const SPEC: Spec = Spec::named("pip_send")
        .post("/v1/pip/send", 202)
        .for_any_token()
        .tool(Effect::Outward)
        .idempotent();
    type Context = Call;
    type Output = PipSent;

    async fn run(mut self, cx: &Call) -> Result<PipSent> {
        let proof = match self.envelope.take() {
            Some(envelope) => Some(super::prove(cx, envelope).await?),
            None => None,
        };
        let body = proof.as_ref().map(|proof| proof.body.clone());
        let letter = cx.read(move |db, cx| {
            let Some(body) = body else { return self.letter(db, cx) };
            payload::capability(&body.capability)?;
            let [from, to] = [&body.from, &body.to]
                .map(|name| BotRef::Handle(cx.services.federation.localise(name)));
            let sender = cx.caller.own_bot_named(db, &from)?.id;
            let friendship = super::friendship_with(db, sender, &to)?;
            super::letter_in(db, &cx.services, (&friendship, sender), &body)
        });
        let letter = letter.await?;
        if !cx.caller.is_login() {
            return until_current(|_| hold(cx, letter.clone())).await;
        }
        let post = Post { letter, proof, card: None, decider: super::decider(cx) };
        let (letter, sent) = post.send(&cx.platform.services, PipSent::of).await?;
        availability::auto_share(&cx.platform.services, &letter).await;
        Ok(sent)
    }
}

async fn hold(cx: &Call, letter: Letter) -> Result<PipSent> {
    let read = cx.read(|db, cx| {
        let owner = db.get(cx.caller.owner)?;
        Ok((screen_of(db, &cx.services.gates, &owner)?, owner.version))
    });
    let (screen, version) = read.await?;
    let verdict = screen.data(&letter.payload.0).map_err(|blocked| blocked.refusal("payload"));
    cx.commit(move |tx, cx| {
        if tx.owner_version(cx.caller.owner)? != version {
            return Err(Error::stale());
        }
        rules::check(tx, &letter, cx.now)?;
        post::check_budget(tx, &cx.services, &letter)?;
        let findings = verdict.clone()?;
        Ok(PipSent {
            hold_reason: (!holds::is_clean(&findings)).then(|| holds::reason(&findings)),
            risk_flags: screen::flags(&findings),
            approval_id: Some(letters::hold(tx, letter.clone(), findings, cx.actor)?),
            ..PipSent::of(&letter)
        })
    })
    .await
}
