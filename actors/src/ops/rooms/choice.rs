//! Which Bots a request to enter or leave a room is about.

use serde_json::Value;

use crate::{
    access::Principal,
    effects::{denials::Attempted, grants, rooms::seats::Entrant},
    ops::prelude::*,
    policy::reach::{self, Denial},
    store::{Bot, Party},
    wire::{capability::Capability, name::BotRef, status::BotStatus, views::Action},
};

const MOST_NAMES: usize = 200;

// Clients name Bots in any of these fields. The first that is not null counts.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Choice {
    /// The ids or handles of the Bots.
    #[schemars(with = "Option<Vec<String>>")]
    bots: Value,
    #[schemars(skip)]
    handles: Value,
    #[schemars(skip)]
    bot_ids: Value,
    /// Or else the id or handle of one Bot.
    #[schemars(with = "Option<String>")]
    bot_id: Value,
    #[schemars(skip)]
    bot: Value,
    #[schemars(skip)]
    handle: Value,
}

/// A friend's Bot that may only reply to the own Bot `sender`, and so cannot be brought.
struct Unshared {
    sender: Party,
    recipient: BotId,
}

impl Choice {
    /// The Bots that were named, which may be none.
    pub fn names(&self) -> Result<Vec<BotRef>> {
        let Self { bots, handles, bot_ids, bot_id, bot, handle } = self;
        let name = |value: &Value| given(value.as_str()).map(BotRef::from);
        let names = match [bots, handles, bot_ids, bot_id, bot, handle]
            .into_iter()
            .find(|value| !value.is_null())
        {
            None => Some(Vec::new()),
            Some(one @ Value::String(_)) => Some(name(one).into_iter().collect()),
            Some(Value::Array(many)) if (1..=MOST_NAMES).contains(&many.len()) => {
                many.iter().map(name).collect()
            }
            Some(_) => None,
        };
        names.ok_or_else(|| {
            Error::invalid("bots", format!("give a list of 1 to {MOST_NAMES} ids or handles"))
        })
    }

    /// Refuses what [`Self::entrants`] would, and tells the owner of a Bot that is not shared.
    pub async fn check(&self, cx: &Call) -> Result<()> {
        let this = self.clone();
        let Err(Unshared { sender, recipient }) =
            cx.read(move |db, cx| this.resolve(db, &cx.caller)).await?
        else {
            return Ok(());
        };
        cx.commit(move |tx, cx| {
            Attempted { action: Action::RoomJoin, actor: cx.actor, sender, recipient, chat: None }
                .deny(tx, Denial::NotShared)
        })
        .await
    }

    /// The Bots that would enter, each once.
    pub fn entrants(&self, db: &mut Db, caller: &Principal) -> Result<Vec<Entrant>> {
        self.resolve(db, caller)?.map_err(|_| unknown())
    }

    fn resolve(&self, db: &mut Db, caller: &Principal) -> Result<Result<Vec<Entrant>, Unshared>> {
        let mut names = self.names()?;
        let mut own = caller.bots(db)?;
        if caller.as_bot().is_some()
            && !names.iter().all(|name| own.iter().all(|own| own.is_named(name)))
        {
            return Err(Code::Forbidden.because("bots: a Bot token can bring only its own Bot"));
        }
        own.retain(|bot| bot.status == BotStatus::Active);
        if names.is_empty() {
            names.push(BotRef::Id(own.iter().min_by_key(|bot| bot.rank()).ok_or_else(unknown)?.id));
        }

        let mut entrants: Vec<Entrant> = Vec::new();
        for name in &names {
            let bot = db.bot_named(name)?.ok_or_else(unknown)?;
            let entrant = if caller.covers(bot.party()) {
                reach::check_live(bot.status)
                    .map(|()| Entrant { party: bot.party(), share: None })?
            } else if caller.scope.is_some() || bot.status != BotStatus::Active {
                return Err(unknown());
            } else {
                match guest(db, &own, &bot)? {
                    Ok(guest) => guest,
                    Err(unshared) => return Ok(Err(unshared)),
                }
            };
            if entrants.iter().all(|earlier| earlier.party != entrant.party) {
                entrants.push(entrant);
            }
        }
        Ok(Ok(entrants))
    }
}

/// `bot` as a guest, if a friendship shares it with any of `hosts`.
fn guest(db: &mut Db, hosts: &[Bot], bot: &Bot) -> Result<Result<Entrant, Unshared>> {
    let mut unshared = None;
    for host in hosts {
        let Some(friendship) = db.friendship(host.id, bot.id)? else { continue };
        let held = grants::held_by(db, friendship.id, host.id)?;
        match held.into_iter().find(|grant| grant.capability == Capability::Chat) {
            Some(grant) if grant.reply_only => {
                unshared = Some(Unshared { sender: host.party(), recipient: bot.id });
            }
            share @ Some(_) => return Ok(Ok(Entrant { party: bot.party(), share })),
            None => {}
        }
    }
    unshared.map(Err).ok_or_else(unknown)
}

fn unknown() -> Error {
    Code::BotNotFound
        .because("bots: name active Bots of your own, or ones that friends have shared with you")
}
