//! Signing and screening a Bot's line, and passing it to its chat.

use serde::{Deserialize, Serialize};

use super::{BotActor, Destination};
use crate::{
    access::{Authority, Claim, Principal, not_custodial},
    conversation::Post,
    outbound::{Freshness, Ground, Line, Sent},
    policy::{holds, loops::Trace, reach},
    runtime::directory::{Answer, Request},
    wire::{
        envelope::{EnvelopeType, Header},
        error::Result,
        fact::Actor,
        line::{Marks, Payload},
        status::TokenKind,
    },
};

/// Asks a Bot to say something.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Draft {
    pub caller: Principal,
    /// The Bot's own verified envelope. Without one, the server signs with the key in custody.
    pub envelope: Option<Header>,
    pub destination: Destination,
    pub ground: Ground,
    pub payload: Payload,
    pub marks: Marks,
    pub claim: Option<Claim>,
    pub freshness: Freshness,
}

impl Request<BotActor> for Draft {
    type Reply = Sent;

    async fn handle(self, bot: &mut BotActor) -> Result<Answer<Sent>> {
        let Self { caller, envelope, destination, ground, payload, marks, claim, freshness } = self;
        if !caller.covers(bot.identity.author.party) {
            return Err(not_custodial());
        }
        if freshness == Freshness::Fresh || bot.check_able(envelope.is_some()).is_err() {
            bot.refresh().await?;
            bot.check_able(envelope.is_some())?;
        }
        let may_pass = caller.kind == TokenKind::Host || marks.typed_by_owner;
        let (chat, thread) = bot.route(destination, ground.room(), may_pass, freshness).await?;

        let (around, author) = (bot.around.clone(), bot.identity.author.clone());
        let now = around.services.clock.now();
        let authority = Authority::of(&caller, envelope.as_ref());
        let is_clean = |name: &String| {
            bot.identity.screen.text(name).is_ok_and(|found| holds::is_clean(&found))
        };
        let shows_envelope = envelope.iter().all(|own| is_clean(&own.id) && is_clean(&own.nonce));
        let (actor, envelope) = if let Some(envelope) = envelope {
            (Actor::Bot(bot.id), envelope)
        } else {
            let (kid, signer) = bot.identity.signer.as_ref().ok_or_else(not_custodial)?;
            let kind = EnvelopeType::MessageDraft;
            (
                Actor::Custodian(bot.id),
                Header::sign(kind, bot.id, Some(chat), &payload, (kid, signer), now)?,
            )
        };
        let (verdict, trace) = (bot.identity.screen.payload(&payload), Trace::of(&payload));

        let share = bot.drafts.take(around.services.limits.drafts_per_bot_per_hour, now);
        let line = Line {
            author,
            actor,
            authority,
            claim,
            envelope,
            shows_envelope,
            ground,
            payload,
            marks,
            verdict,
            trace,
            within_budget: share.was_left(),
            drafted_at: now,
        };
        Ok(Answer::Later(Box::pin(async move {
            share.settle(around.conversations.ask(chat, Post { line, thread, freshness }).await)
        })))
    }
}

impl BotActor {
    fn check_able(&self, has_signed: bool) -> Result<()> {
        if !has_signed && self.identity.signer.is_none() {
            return Err(not_custodial());
        }
        reach::check_live(self.identity.status)
    }
}
