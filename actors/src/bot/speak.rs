//! Screening a Bot's line for a room, and passing it there.

use serde::{Deserialize, Serialize};

use super::BotActor;
use crate::{
    access::{Authority, Claim},
    outbound::Freshness,
    policy::{loops::Trace, reach},
    room::{Post, Posted},
    runtime::directory::{Answer, Request},
    store::Seat,
    wire::{error::Result, line::Marks},
};

/// Asks a Bot to say something from its seat.
#[derive(Debug, Serialize, Deserialize)]
pub struct Speak {
    pub authority: Authority,
    pub claim: Option<Claim>,
    pub seat: Seat,
    pub text: String,
    pub marks: Marks,
    pub freshness: Freshness,
}

impl Request<BotActor> for Speak {
    type Reply = Posted;

    async fn handle(self, bot: &mut BotActor) -> Result<Answer<Posted>> {
        let Self { authority, claim, seat, text, marks, freshness } = self;
        if freshness == Freshness::Fresh || reach::check_live(bot.identity.status).is_err() {
            bot.refresh().await?;
            reach::check_live(bot.identity.status)?;
        }
        let (around, author) = (bot.around.clone(), bot.identity.author.clone());
        let findings =
            bot.identity.screen.text(&text).map_err(|blocked| blocked.refusal("text"))?;
        let share = bot
            .drafts
            .take(around.services.limits.drafts_per_bot_per_hour, around.services.clock.now());
        let (room, trace, within_budget) = (seat.room_id, Trace::of_text(&text), share.was_left());
        let post =
            Post { author, authority, claim, seat, text, marks, findings, trace, within_budget };
        Ok(Answer::Later(Box::pin(async move { share.settle(around.rooms.ask(room, post).await) })))
    }
}
