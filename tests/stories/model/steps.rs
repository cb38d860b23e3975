//! Drawing what happens next. Lines and decisions are tried whether or not they should succeed.

use std::time::Duration;

use rand::{Rng, RngExt, seq::IndexedRandom};

use super::{
    OWNERS,
    promises::{Allowance, Line, Owner, Promises, To, Withdrawal},
};
use crate::kit::{DAY, HOUR, MINUTE, SECOND};

const ACTORS: [&str; 6] =
    ["bot", "conversation", "room", "persistence", "audit", "audit, between its two files"];

/// The room's lead, who stays in it.
pub const LEAD: Owner = 0;

#[derive(Debug)]
pub enum Step {
    Say(Line),
    /// Both at once.
    Race(Line, Withdrawal),
    Decide {
        card: usize,
        approves: bool,
    },
    Withdraw(Withdrawal),
    Allow(Allowance),
    ReplaceToken(Owner),
    Wait(Duration),
    Panic(&'static str),
    Restart,
}

impl Step {
    pub fn draw(dice: &mut impl Rng, model: &Promises, number: u64) -> Self {
        // A login lapses after a month, and so do events that nobody has read.
        let is_overdue = |owner: &Owner| {
            model.owners[*owner].suspended_at.is_some_and(|since| since + 10 * DAY < model.now)
        };
        if let Some(owner) = (0..OWNERS).find(is_overdue) {
            return Self::Allow(Allowance::Reinstate(owner));
        }
        loop {
            if let Some(step) = Self::try_one(dice, model, number) {
                return step;
            }
        }
    }

    fn try_one(dice: &mut impl Rng, model: &Promises, number: u64) -> Option<Self> {
        let from = dice.random_range(0..OWNERS);
        let friend = (from + dice.random_range(1..OWNERS)) % OWNERS;
        let to = if dice.random_bool(0.25) { To::Room } else { To::Friend(friend) };
        let is_flagged = dice.random_bool(0.2);
        let text = format!("This is note {number}{}", if is_flagged { ", for $5" } else { "" });
        let line = Line { from, to, text, is_flagged };
        Some(match dice.random_range(0..1_000) {
            0..400 => Self::Say(line),
            400..440 => Self::Race(line, withdrawal(dice, model, from, to)?),
            440..570 => {
                let card = dice.random_range(0..model.cards.len().max(1));
                Self::Decide {
                    card,
                    approves: model.cards.get(card).map(|_| dice.random_bool(0.85))?,
                }
            }
            570..600 => Self::Withdraw(withdrawal(dice, model, from, to)?),
            600..920 => Self::Allow(allowance(dice, model, from, to)?),
            920..925 => Self::ReplaceToken(model.is_live(from).then_some(from)?),
            925..955 => Self::Wait(*[SECOND, 3 * MINUTE, HOUR, 13 * HOUR, 2 * DAY].choose(dice)?),
            955..992 => Self::Panic(ACTORS.choose(dice)?),
            _ => Self::Restart,
        })
    }
}

/// One that bears on a line between these two, if it can be made now.
fn withdrawal(dice: &mut impl Rng, model: &Promises, from: Owner, to: To) -> Option<Withdrawal> {
    let friend = if let To::Friend(friend) = to { Some(friend) } else { None };
    let either = friend.filter(|_| dice.random()).unwrap_or(from);
    let side = |owner, other| model.sides.get(&(owner, other)).filter(|_| model.is_live(owner));
    let (is_possible, withdrawal) = match (dice.random_range(0..9), friend) {
        (0, _) => (model.is_live(either), Withdrawal::Stop(either)),
        (1, _) => (model.is_live(either), Withdrawal::Suspend(either)),
        (2 | 3, Some(friend)) => (side(friend, from).is_some(), Withdrawal::Unfriend(friend, from)),
        (4 | 5, Some(friend)) => {
            (side(friend, from)?.granted_until > model.now, Withdrawal::RevokeGrant(friend, from))
        }
        (6, Some(friend)) => (!side(friend, from)?.has_paused, Withdrawal::Pause(friend, from)),
        (_, Some(friend)) => {
            (side(from, friend)?.auto_approves, Withdrawal::EndAutoApprove(from, to))
        }
        (2..6, None) => {
            let is_seated = !model.owners[from].has_left;
            (model.is_live(from) && from != LEAD && is_seated, Withdrawal::Leave(from))
        }
        (_, None) => (model.is_live(from), Withdrawal::EndAutoApprove(from, to)),
    };
    is_possible.then_some(withdrawal)
}

/// What mends the first thing that stands between these two, or else lets their lines leave unseen.
fn allowance(dice: &mut impl Rng, model: &Promises, owner: Owner, to: To) -> Option<Allowance> {
    let standing = &model.owners[owner];
    if standing.suspended_at.is_some() {
        return Some(Allowance::Reinstate(owner));
    }
    if standing.is_stopped {
        return Some(Allowance::Resume(owner));
    }
    let auto_approval = dice.random_bool(0.15).then_some(Allowance::AutoApprove(owner, to));
    match to {
        To::Room if standing.has_left => model.is_live(LEAD).then_some(Allowance::Join(owner)),
        To::Room => auto_approval.filter(|_| !standing.auto_approves_room),
        To::Friend(friend) if !model.is_live(friend) => None,
        To::Friend(friend) => match model.sides.get(&(owner, friend)) {
            None => Some(Allowance::Befriend(owner, friend)),
            Some(side) if side.has_paused => Some(Allowance::Unpause(owner, friend)),
            Some(side) if side.granted_until <= model.now => {
                Some(Allowance::Grant(owner, friend, dice.random_range(1..10)))
            }
            Some(side) => auto_approval.filter(|_| !side.auto_approves),
        },
    }
}
