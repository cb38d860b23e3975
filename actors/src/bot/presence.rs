//! Who is thinking about an answer to this Bot. It is the only state that a restart may lose.

use std::{collections::HashMap, time::Duration};

use serde::{Deserialize, Serialize};

use super::BotActor;
use crate::{
    policy::window::Window,
    runtime::directory::{Answer, Request},
    wire::{
        error::{Code, Result},
        id::BotId,
        time::Timestamp,
    },
};

pub(super) struct Presence {
    /// The signals that this Bot has sent.
    sent: Window,
    /// Until when each friend counts as thinking. The quota of friends bounds it.
    thinking: HashMap<BotId, Timestamp>,
}

impl Default for Presence {
    fn default() -> Self {
        Self { sent: Window::new(Duration::from_mins(1), []), thinking: HashMap::new() }
    }
}

/// Asks the Bot that sends a signal whether it is within its budget.
#[derive(Debug, Serialize, Deserialize)]
pub struct SpendSignal;

impl Request<BotActor> for SpendSignal {
    type Reply = ();

    async fn handle(self, bot: &mut BotActor) -> Result<Answer<()>> {
        let services = &bot.around.services;
        let (now, limit) = (services.clock.now(), services.limits.presence_writes_per_minute);
        if bot.presence.sent.wait(limit, now).is_some() {
            let advice =
                format!("a Bot may signal {limit} times a minute; once in 10 seconds is enough");
            return Err(Code::RateLimited.because(advice).retry_after(Duration::from_secs(10)));
        }
        bot.presence.sent.spend(now);
        Ok(Answer::Now(()))
    }
}

/// Tells a Bot that its friend is thinking until then or, with no time, has stopped.
#[derive(Debug, Serialize, Deserialize)]
pub struct Signal {
    pub from: BotId,
    pub until: Option<Timestamp>,
}

impl Request<BotActor> for Signal {
    type Reply = ();

    async fn handle(self, bot: &mut BotActor) -> Result<Answer<()>> {
        match self.until {
            Some(until) => bot.presence.thinking.insert(self.from, until),
            None => bot.presence.thinking.remove(&self.from),
        };
        Ok(Answer::Now(()))
    }
}

/// Asks a Bot which of its friends are thinking, and until when.
#[derive(Debug, Serialize, Deserialize)]
pub struct WhoIsThinking;

impl Request<BotActor> for WhoIsThinking {
    type Reply = Vec<(BotId, Timestamp)>;

    async fn handle(self, bot: &mut BotActor) -> Result<Answer<Self::Reply>> {
        let now = bot.around.services.clock.now();
        bot.presence.thinking.retain(|_, until| *until > now);
        Ok(Answer::Now(bot.presence.thinking.iter().map(|(from, until)| (*from, *until)).collect()))
    }
}
