//! A new line in a chat: it is refused, held on a card, or delivered at once.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    ConversationActor,
    accepted::Accepted,
    confirm, current_thread, screen_intent,
    state::{Objection, State},
};
use crate::{
    access::Claim,
    effects::{
        chats::{self, Opening},
        denials::Attempted,
    },
    outbound::{Freshness, Line, Sent},
    policy::reach,
    runtime::directory::{Answer, Request},
    services::Services,
    store::{Conversation, Tx},
    wire::{
        error::{Error, Result},
        name::BotRef,
        views::Action,
    },
};

/// Asks a chat to take a line.
#[derive(Debug, Serialize, Deserialize)]
pub struct Post {
    pub line: Line,
    pub thread: Thread,
    pub freshness: Freshness,
}

/// How the line came to this chat.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Thread {
    /// The sender named it, and perhaps the Bot that it expects at the other end.
    Named { recipient: Option<BotRef> },
    /// It is the pair's current one. If it is not stored yet, the line opens it.
    Current { opening: Arc<Opening>, may_pass: bool },
    /// The line opens it.
    New { opening: Arc<Opening>, may_pass: bool },
}

impl Request<ConversationActor> for Post {
    type Reply = Sent;

    async fn handle(self, actor: &mut ConversationActor) -> Result<Answer<Sent>> {
        let (id, services) = (actor.id, actor.services.clone());
        let mut state = match actor.state.take() {
            Some(state) if self.freshness == Freshness::Cached => state,
            _ => {
                let (opening, now) = (self.thread.opening().cloned(), services.clock.now());
                services.store.read(move |db| State::load(db, id, opening, now)).await?
            }
        };
        let outcome = self.post(&mut state, &services).await;
        let is_stale = outcome.as_ref().is_err_and(Error::is_stale);
        actor.state = (state.stored && !is_stale).then_some(state);
        outcome.map(Answer::Now)
    }
}

impl Thread {
    fn opening(&self) -> Option<&Opening> {
        match self {
            Self::Named { .. } => None,
            Self::Current { opening, .. } | Self::New { opening, .. } => Some(opening),
        }
    }

    /// Fails unless the line would still be sent to `chat`.
    pub(super) fn confirm(
        &self,
        tx: &mut Tx<'_>,
        chat: &Conversation,
        line: &Line,
        stored: bool,
    ) -> Result<()> {
        let (Self::Current { may_pass, .. } | Self::New { may_pass, .. }) = *self else {
            return Ok(());
        };
        let now = tx.now();
        let current =
            current_thread(tx, chat.relationship_id, line.author.party.bot, may_pass, now)?;
        match self {
            Self::Current { .. } if current != stored.then_some(chat.id) => Err(Error::stale()),
            _ => Ok(()),
        }
    }
}

impl Post {
    async fn post(mut self, state: &mut State, services: &Arc<Services>) -> Result<Sent> {
        self.address(state)?;
        let (sender, mut in_intent) = (self.line.author.party.bot, None);
        if state.chat.intent_leaves_with(sender) {
            let (chat, reader) = (state.chat.clone(), services.clone());
            in_intent =
                services.store.read(move |db| screen_intent(db, &reader, &chat, sender)).await?;
        }
        let findings =
            match state.judge(&self.line, in_intent, &services.limits, services.clock.now()) {
                Ok(findings) => findings,
                Err(objection) => return Box::pin(self.refuse(objection, state, services)).await,
            };
        let (trace, at) = (self.line.trace, self.line.drafted_at);
        let accepted = Accepted::new(self, findings, state, services)?;
        let (chat, sent) = services.store.commit(move |tx| accepted.apply(tx)).await?;
        state.note(chat, sender, trace, at);
        Ok(sent)
    }

    /// Checks that the line is meant for this chat, and keeps only the mentions of its two Bots.
    fn address(&mut self, state: &mut State) -> Result<()> {
        let Self { line, thread, .. } = self;
        let sender = line.author.party;
        let expected =
            if let Thread::Named { recipient } = thread { recipient.as_ref() } else { None };
        if !state.chat.parties().any(|party| party == sender) {
            let is_hidden = expected.is_some() || sender == state.chat.peer();
            return Err(if is_hidden { super::unknown() } else { super::not_a_member() });
        }
        let recipient = state.chat.other(sender.bot).bot;
        let (own, other) = state.sides(sender.bot);
        if expected.is_some_and(|expected| !expected.names(recipient, &other.handle)) {
            return Err(super::unknown());
        }
        line.marks.mentions.retain(|handle| *handle == own.handle || *handle == other.handle);
        line.envelope.check_recipient(recipient, &other.handle)
    }

    async fn refuse(
        self,
        objection: Objection,
        state: &mut State,
        services: &Services,
    ) -> Result<Sent> {
        let sender = self.line.author.party;
        let attempted = Attempted {
            action: if state.stored { Action::MessageDraft } else { Action::ConversationCreate },
            actor: self.line.actor,
            sender,
            recipient: state.chat.other(sender.bot).bot,
            chat: state.stored.then_some(state.chat.id),
        };
        let (store, authority) = (&services.store, self.line.authority);
        Claim::check_unanswered(self.line.claim, store).await?;
        match objection {
            Objection::Pace(refusal) => Err(refusal),
            Objection::Blocked(blocked) => {
                store
                    .commit(move |tx| {
                        authority.exercise(tx, |tx| attempted.block(tx, "text", &blocked))
                    })
                    .await
            }
            _ if self.freshness == Freshness::Cached => Err(Error::stale()),
            Objection::State(refusal) => Err(refusal),
            Objection::Denied(denial) => {
                store
                    .commit(move |tx| authority.exercise(tx, |tx| attempted.deny(tx, denial)))
                    .await
            }
            Objection::Loop => {
                let (chat, link) = (state.chat.clone(), state.sides(sender.bot).0.link.clone());
                let pause = move |tx: &mut Tx<'_>| {
                    confirm(tx, &chat, sender.bot, &link)?;
                    authority.exercise(tx, |tx| chats::pause(tx, chat.clone()))
                };
                store.commit(pause).await.and(Err(reach::paused()))
            }
        }
    }
}
