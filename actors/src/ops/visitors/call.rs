//! Serving the holder of an access token.

use std::sync::Arc;

use schemars::{Schema, SchemaGenerator};

use super::tools::{self, Request};
use crate::{
    access::{Holder, unauthorized},
    effects::{cards, pip::visitors::PATIENCE},
    ops::prelude::*,
    platform::Platform,
    policy::{
        limits::{self, HOUR, Limits, MINUTE},
        reach,
        screen::Screen,
    },
    store::{AccessToken, ToolCall},
    wire::{
        calendar::Params,
        canonical,
        card::CardSubject,
        event::Event,
        fact::Actor,
        json::{self, Fields},
        line::{Findings, Security},
        pip::{
            fact::PipFact,
            tool::{BotTool, CallStatus},
        },
        secret, untrusted,
    },
};

/// How many calls of one token may wait for the owner, or for their repeat.
const MOST_OPEN: usize = 10;

/// The holder of an access token, with the tools that it may call.
#[derive(Debug, Clone)]
pub struct Visitor {
    token: AccessToken,
    tools: Vec<BotTool>,
}

/// A tool of a Bot's own endpoint.
#[derive(Debug, Clone, Copy)]
pub struct VisitorTool {
    /// Its name.
    pub name: &'static str,
    /// Makes the schema of its arguments. The schema's description is the tool's.
    pub input_schema: fn(&mut SchemaGenerator) -> Schema,
}

impl Visitor {
    fn load(db: &mut Db, token: Option<AccessToken>) -> Result<Self> {
        let token = token.filter(|token| token.revoked_at.is_none()).ok_or_else(unauthorized)?;
        if db.get(token.owner_id)?.suspended_at.is_some() {
            return Err(unauthorized());
        }
        let tools =
            db.toolset_of(token.bot_id)?.offered.0.intersection(&token.tools.0).copied().collect();
        Ok(Self { token, tools })
    }

    /// The tools that its token names and the Bot offers.
    pub fn tools(&self) -> impl Iterator<Item = VisitorTool> {
        self.tools
            .iter()
            .map(|tool| VisitorTool { name: tool.as_str(), input_schema: tools::schema(*tool) })
    }
}

impl Platform {
    /// The holder of `token`, if it is for the Bot with the id `bot`. A Bot that does not exist is
    /// refused in the same way.
    pub async fn authenticate_visitor(&self, bot: &str, token: Option<&str>) -> Result<Visitor> {
        let (bot, fingerprint) =
            (BotId::parse(bot), secret::fingerprint(token.ok_or_else(unauthorized)?));
        let visitor = self.services.store.read(move |db| {
            let token =
                db.access_token_with(&fingerprint)?.filter(|token| Some(token.bot_id) == bot);
            Visitor::load(db, token)
        });
        visitor.await
    }

    /// Calls the tool `name`, if the visitor has one of that name. The answer is fenced JSON.
    pub async fn call_as_visitor(
        self: &Arc<Self>,
        visitor: &Visitor,
        name: &str,
        arguments: &Fields,
    ) -> Option<Result<String>> {
        let tool = *visitor.tools.iter().find(|tool| tool.as_str() == name)?;
        Some(self.run_for(&visitor.token, tool, arguments).await)
    }

    async fn run_for(
        &self,
        token: &AccessToken,
        tool: BotTool,
        arguments: &Fields,
    ) -> Result<String> {
        let _ticket = self.shares.requests.admit(Holder::Visitor(token.id))?;
        self.timer.catch_up(&self.services).await;
        let (request, services) = (Request::read(tool, arguments)?, self.services.clone());
        let (now, arguments) =
            (services.clock.now(), json::fields("arguments", serde_json::to_value(&request)?)?);
        let injection_suspected =
            Screen::default().data(&arguments).map_or(true, |found| found.injection);
        let call = ToolCall {
            id: ToolCallId::new(now),
            token_id: token.id,
            tool,
            digest: canonical::digest(&(tool, &arguments))?,
            arguments: Params(arguments),
            status: CallStatus::Done,
            card_id: None,
            created_at: now,
        };
        let is_news = request.is_news();
        let admitted = self.services.store.commit(move |tx| {
            let token = admit(tx, &services.limits, &call, injection_suspected)?;
            let (label, words, security) =
                (&token.label, (&call.arguments).into(), Security { injection_suspected });
            if is_news {
                tx.emit(token.party(), &Event::VisitorCalled { tool, label, words, security })
            } else {
                Ok(())
            }
        });
        admitted.await?;
        let mut answer = request.answer(&self.services, token).await?;
        untrusted::fence(&mut answer)?;
        Ok(format!("{answer:#}"))
    }
}

/// Records that `call` runs now, or else puts it before the owner and refuses.
fn admit(
    tx: &mut Tx<'_>,
    limits: &Limits,
    call: &ToolCall,
    injection: bool,
) -> Result<AccessToken> {
    let (token, now) = (tx.find(call.token_id)?, tx.now());
    let Visitor { token, tools } = Visitor::load(tx, token)?;
    if !tools.contains(&call.tool) {
        return Err(Code::Forbidden.because("the Bot no longer offers that tool"));
    }
    reach::check_live(tx.bot_status(token.bot_id)?)?;
    let (budget, open) =
        (limits.tool_calls_per_token_per_hour, tx.open_tool_calls(token.id, now - PATIENCE)?);
    let is_sensitive = tx.toolset_of(token.bot_id)?.sensitive.0.contains(&call.tool);
    let status = match open.iter().find(|earlier| earlier.digest == call.digest) {
        Some(earlier) if earlier.status == CallStatus::Approved => tx
            .update(&ToolCall { status: CallStatus::Done, ..earlier.clone() })
            .map(|()| CallStatus::Done)?,
        Some(_) if is_sensitive => return Err(approval_required()),
        _ if limits::is_full(tx.tool_calls_since(token.id, now - HOUR)?, budget)
            || (is_sensitive && open.len() >= MOST_OPEN) =>
        {
            return Err(Code::RateLimited
                .because("this token has made too many calls; try again later")
                .retry_after(10 * MINUTE));
        }
        _ if is_sensitive => {
            let card = cards::draw(
                token.party(),
                CardSubject::ToolCall(call.id),
                None,
                Findings { injection, ..Findings::default() },
                PATIENCE,
                now,
            );
            let (card_id, status) = (Some(cards::raise(tx, card)?), CallStatus::Pending);
            tx.insert(&ToolCall { status, card_id, ..call.clone() }).map(|()| status)?
        }
        _ => tx
            .insert(&ToolCall { arguments: Params::default(), ..call.clone() })
            .map(|()| CallStatus::Done)?,
    };
    tx.update(&AccessToken { last_used_at: Some(now), ..token.clone() })?;
    let fact = PipFact::ToolCalled { bot_id: token.bot_id, tool: call.tool, status };
    tx.audit(Actor::Visitor(token.id), token.id, &[token.owner_id], &fact.into())?;
    if status == CallStatus::Done { Ok(token) } else { Err(tx.keep(approval_required())) }
}

fn approval_required() -> Error {
    Code::ApprovalRequired.because(
        "this call did not run. The Bot's owner has been asked; \
        once they approve, make the very same call again",
    )
}
