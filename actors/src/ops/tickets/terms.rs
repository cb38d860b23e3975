//! What minting a ticket to either kind of room shares.

use std::{num::NonZeroU32, time::Duration};

use crate::{
    access::Budget,
    ops::prelude::*,
    policy::limits::{self, DAY},
    store::RoomTicket,
    wire::{
        input::Deferred,
        room::RoomRef,
        secret::{self, Secret},
    },
};

const LONGEST_LIFE: Duration = DAY.saturating_mul(365);

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Terms {
    /// How long it lasts: at most a year.
    expires_in_seconds: Deferred<Option<NonZeroU32>>,
    /// How many times it lets someone in. Any number by default.
    max_uses: Deferred<Option<NonZeroU32>>,
}

impl Terms {
    /// A ticket in the name of `bot`, which is not yet stored. `usual` is its life unless these
    /// terms give one.
    pub fn draw(
        &self,
        cx: &Scope,
        secret: &Secret,
        room: RoomRef,
        bot: BotId,
        usual: Option<Duration>,
    ) -> Result<RoomTicket> {
        let life = self.expires_in_seconds.read("expires_in_seconds")?.map(limits::seconds);
        if life > Some(LONGEST_LIFE) {
            return Err(Error::invalid(
                "expires_in_seconds",
                format!("expected at most {}", LONGEST_LIFE.as_secs()),
            ));
        }
        Ok(RoomTicket {
            id: TicketId::new(cx.now),
            seq: 0,
            fingerprint: secret::fingerprint(secret.expose()),
            room,
            owner_id: cx.caller.owner,
            bot_id: bot,
            chosen: cx.caller.speaks_for_person(),
            name: None,
            uses: 0,
            max_uses: self.max_uses.read("max_uses")?.map(|most| most.get().into()),
            created_at: cx.now,
            expires_at: life.or(usual).map(|life| cx.now + life),
            revoked_at: None,
        })
    }
}

/// Commits `mint` within the budgets of the caller and its address. It is handed their refusal, if
/// they are spent, to return once its own checks have passed.
pub async fn within_budget<T: Serialize + Send + 'static>(
    cx: &Call,
    mint: impl Fn(&mut Tx<'_>, &Scope, Result<()>) -> Result<T> + Send + 'static,
) -> Result<T> {
    let mut turn =
        cx.platform.room_budgets.turn(Some(cx.caller.owner), Some(cx.source), cx.now()).await?;
    let budget = turn.check(Budget::Mints);
    cx.commit(move |tx, cx| mint(tx, cx, budget.clone()))
        .await
        .inspect(|_| turn.spend(Budget::Mints))
}
