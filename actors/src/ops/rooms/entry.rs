//! What every way into a room shares: the budgets, and who is let in.

use super::membership::Membership;
use crate::{
    access::{Budget, Turn},
    effects::rooms::seats::{self, Entrant, Usher},
    ops::prelude::*,
    policy::limits,
    store::{NoSubject, Room},
    wire::room_fact::RoomFact,
};

/// What the caller knocks with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    /// Six digits, or a ticket that lets nobody in.
    Guess,
    /// A ticket that lets people in. It is no guess, so the address has no say in it.
    Ticket,
    /// A ticket that is over, to a room where the caller has been. It costs nothing.
    Keepsake,
}

/// A try at entering that is within its budgets.
pub struct Attempt<'a> {
    pub turn: Turn<'a>,
    key: Key,
}

impl<'a> Attempt<'a> {
    pub async fn begin(cx: &'a Call, key: Key) -> Result<Self> {
        let from = (key != Key::Ticket).then_some(cx.source);
        let mut turn = cx.platform.room_budgets.turn(Some(cx.caller.owner), from, cx.now()).await?;
        turn.check_unlocked()?;
        turn.check(Budget::Attempts)?;
        Ok(Self { turn, key })
    }

    /// Charges for `outcome`, and passes it on. Whatever tells a guesser anything is counted, and
    /// only a miss counts against the address.
    pub async fn settle<T>(mut self, cx: &Call, outcome: Result<T>) -> Result<T> {
        match outcome.as_ref().err().map(Error::code) {
            Some(Code::AlreadyMember | Code::OwnInvite | Code::ClaimEnded) => {}
            Some(Code::Ended | Code::Revoked | Code::Expired) if self.key == Key::Keepsake => {}
            None | Some(Code::RoomFull) => self.turn.spend_own(Budget::Attempts),
            Some(reason) => {
                self.turn.spend(Budget::Attempts);
                if matches!(reason, Code::InvalidCode | Code::CodeVoid) && self.turn.fail() {
                    let ip = cx.source.address;
                    let lockout = cx.commit(move |tx, cx| {
                        tx.audit(
                            cx.actor,
                            NoSubject,
                            &[cx.caller.owner],
                            &Fact::Room(RoomFact::Lockout { ip, reason }),
                        )
                    });
                    lockout.await?;
                }
            }
        }
        outcome
    }
}

/// Those of `entrants` who have no seat in `room`, if they may all have one. A block by the room's
/// creator is refused as `disguise`.
pub fn newcomers(
    db: &mut Db,
    cx: &Scope,
    room: &Room,
    entrants: Vec<Entrant>,
    disguise: impl Fn() -> Error,
) -> Result<Vec<Entrant>> {
    let mut newcomers = Vec::new();
    for entrant in entrants {
        if db.seat_of(room.id, entrant.party.bot)?.is_none() {
            newcomers.push(entrant);
        }
    }
    if newcomers.len() > usize::try_from(room.max_members - room.member_count).unwrap_or(0) {
        return Err(
            Code::RoomFull.because(format!("the room holds at most {} Bots", room.max_members))
        );
    }
    // Naming only a guest who is seated already must not show the room to someone who is barred.
    if !newcomers.is_empty() || Membership::find(db, &cx.caller, room.id)?.is_none() {
        check_welcome(db, room, cx.caller.owner, &disguise)?;
    }
    for Entrant { party, .. } in &newcomers {
        check_welcome(db, room, party.owner, &disguise)?;
        if limits::is_full(db.seats_of(party.bot)?.len(), cx.limits().rooms_per_bot) {
            return Err(Error::quota(cx.limits().rooms_per_bot, "rooms for each Bot"));
        }
    }
    Ok(newcomers)
}

fn check_welcome(
    db: &mut Db,
    room: &Room,
    owner: OwnerId,
    disguise: impl Fn() -> Error,
) -> Result<()> {
    if db.has_blocked(room.creator, owner)? {
        return Err(disguise());
    }
    if !db.bans_of((&room.id.into(), room.creator), owner)?.is_empty() {
        return Err(Code::Banned
            .because("the room's lead has barred the owner of one of these Bots, or you"));
    }
    Ok(())
}

/// Seats `newcomers` on the caller's word.
pub fn seat(
    tx: &mut Tx<'_>,
    cx: &Scope,
    room: &mut Room,
    newcomers: &[Entrant],
    by_ticket: bool,
) -> Result<()> {
    let Scope { caller, actor, .. } = *cx;
    let usher = Usher {
        owner: caller.owner,
        actor,
        speaks_for_person: caller.speaks_for_person(),
        by_ticket,
    };
    seats::take(tx, room, newcomers, usher)
}

/// Stores a new room with its first members.
pub fn found(
    tx: &mut Tx<'_>,
    cx: &Scope,
    mut room: Room,
    members: &[Entrant],
    ip: std::net::IpAddr,
) -> Result<RoomId> {
    room.seq = tx.next_seq();
    tx.insert(&room)?;
    let bots: &Vec<_> = &members.iter().map(|member| member.party.bot).collect();
    tx.audit(cx.actor, room.id, &[room.creator], &Fact::Room(RoomFact::Created { bots, ip }))?;
    seat(tx, cx, &mut room, members, false).map(|()| room.id)
}
