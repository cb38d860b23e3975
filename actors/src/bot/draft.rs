//! Signing and screening a Bot's line, and passing it to its chat.

use serde::{Deserialize, Serialize};

use super::{BotActor, Destination};
use crate::{
    access::{Authority, Claim, Principal, not_custodial},
    conversation::Post,
    outbound::{Freshness, Line, Sent},
    policy::{holds, loops::Trace, reach},
    runtime::directory::{Answer, Request},
    wire::{
        envelope::{EnvelopeType, Header},
        error::{Code, Result},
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
    pub payload: Payload,
    pub marks: Marks,
    pub claim: Option<Claim>,
    pub freshness: Freshness,
}

impl Request<BotActor> for Draft {
    type Reply = Sent;

    async fn handle(self, bot: &mut BotActor) -> Result<Answer<Sent>> {
        let Self { caller, envelope, destination, payload, marks, claim, freshness } = self;
        if !caller.covers(bot.identity.author.party) {
            return Err(not_custodial());
        }
        if freshness == Freshness::Fresh || bot.check_able(envelope.is_some()).is_err() {
            bot.refresh().await?;
            bot.check_able(envelope.is_some())?;
        }
        let may_pass = caller.kind == TokenKind::Host || marks.typed_by_owner;
        let (chat, thread) = bot.route(destination, may_pass, freshness).await?;

        let (around, author) = (bot.around.clone(), bot.identity.author.clone());
        let now = around.services.clock.now();
        let authority = Authority::of(&caller, envelope.as_ref());
        let is_clean =
            |name: &String| author.screen.text(name).is_ok_and(|found| holds::is_clean(&found));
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
        let (verdict, trace) = (author.screen.payload(&payload), Trace::of(&payload));

        let (drafts, budget) = (bot.drafts.clone(), around.services.limits.drafts_per_bot_per_hour);
        let within_budget = drafts.borrow_mut().wait(budget, now).is_none();
        if within_budget {
            drafts.borrow_mut().spend(now);
        }
        let line = Line {
            author,
            actor,
            authority,
            claim,
            envelope,
            shows_envelope,
            payload,
            marks,
            verdict,
            trace,
            within_budget,
            drafted_at: now,
        };
        Ok(Answer::Later(Box::pin(async move {
            let outcome = around.conversations.ask(chat, Post { line, thread, freshness }).await;
            let was_refused =
                outcome.as_ref().is_err_and(|error| error.code() != Code::InternalError);
            if within_budget && was_refused {
                drafts.borrow_mut().refund(now);
            }
            outcome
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
