use std::collections::BTreeSet;

use super::view::{ClaimView, LocalRoom};
use crate::{
    ops::{
        prelude::*,
        rooms::{
            choice::Choice,
            entry::{Attempt, Key},
        },
        tickets::{self, Presented},
    },
    policy::{limits, reach},
    store::{Claimant, RoomTicket},
    wire::{
        name::{BotRef, Handle},
        room_fact::RoomFact,
    },
};

const MOST_BOTS: usize = 8;

/// Enters a local room with 1 to 8 of the caller's Bots. Each of them and the inviter can then write
/// to one another, by naming the room in a send.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct ClaimLocalInvite {
    ticket: Presented,
    #[serde(flatten)]
    choice: Choice,
}

#[derive(Serialize, JsonSchema)]
pub struct Claimed {
    #[serde(flatten)]
    room: LocalRoom,
    claimed: bool,
    claimer: Option<ClaimView>,
    bots: Vec<Handle>,
}

impl ClaimLocalInvite {
    fn bots(&self, db: &mut Db, cx: &Scope) -> Result<BTreeSet<BotId>> {
        let names = cx
            .caller
            .as_bot()
            .map_or_else(|| self.choice.names(), |own| Ok(vec![BotRef::Id(own)]))?;
        if !(1..=MOST_BOTS).contains(&names.iter().collect::<std::collections::HashSet<_>>().len())
        {
            return Err(Error::invalid("bots", format!("name 1 to {MOST_BOTS} of your Bots")));
        }
        let bots: Vec<_> =
            names.iter().map(|name| cx.caller.own_bot_named(db, name)).collect::<Result<_>>()?;
        bots.iter().map(|bot| reach::check_live(bot.status).map(|()| bot.id)).collect()
    }

    fn key(&self, db: &mut Db, cx: &Scope) -> Result<Key> {
        self.bots(db, cx)?;
        Ok(match self.ticket.for_local_room(db)? {
            Some(ticket) if ticket.check_usable(cx.now).is_ok() => Key::Ticket,
            Some(ticket) if db.has_ever_claimed(ticket.id, cx.caller.owner)? => Key::Keepsake,
            _ => Key::Guess,
        })
    }

    /// The claim, and whether it is new.
    fn claim(&self, tx: &mut Tx<'_>, cx: &Scope) -> Result<(Claimed, bool)> {
        let (bots, owner) = (self.bots(tx, cx)?, cx.caller.owner);
        let ticket = self.ticket.for_local_room(tx)?.ok_or_else(tickets::unknown)?;
        if tx.either_blocks(owner, ticket.owner_id)? {
            return Err(tickets::unknown());
        }
        let held = tx.own_claimants_on(ticket.id, owner)?;
        let is_new = ticket.revoked_at.is_some() || !held.iter().map(|part| &part.bot_id).eq(&bots);
        if is_new {
            check(tx, cx, &ticket, &held, &bots)?;
            write(tx, cx, &ticket, &Vec::from_iter(bots))?;
        }
        let claimants = tx.own_claimants_on(ticket.id, owner)?;
        let claimer = ClaimView::load_all(tx, &claimants)?.pop();
        let bots = claimer.iter().flat_map(|claim| claim.bots.clone()).collect();
        Ok((Claimed { room: LocalRoom::load(tx, &ticket)?, claimed: true, claimer, bots }, is_new))
    }
}

fn check(
    tx: &mut Tx<'_>,
    cx: &Scope,
    ticket: &RoomTicket,
    held: &[Claimant],
    bots: &BTreeSet<BotId>,
) -> Result<()> {
    ticket.check_usable(tx.now())?;
    reach::check_live(tx.bot_status(ticket.bot_id)?)?;
    if !held.is_empty() {
        return Err(Code::AlreadyClaimed
            .because("you have claimed this ticket with other Bots; release that claim first"));
    }
    if ticket.owner_id == cx.caller.owner {
        return Err(
            Code::OwnInvite.because("you cannot claim your own ticket; give it to a friend")
        );
    }
    let bans = tx.bans_of((&ticket.room, ticket.owner_id), cx.caller.owner)?;
    if bans.iter().any(|ban| ban.only_bot.is_none_or(|only| only == ticket.bot_id)) {
        return Err(Code::ClaimEnded.because("the room's host has removed you from it"));
    }
    let limits = cx.limits();
    if limits::is_full(tx.claimant_count(ticket.bot_id)?, limits.face_room_member_cap) {
        return Err(Error::quota(limits.face_room_member_cap, "guests for each inviting Bot"));
    }
    for bot in bots {
        if limits::is_full(tx.claims_by(*bot)?.len(), limits.rooms_per_bot) {
            return Err(Error::quota(limits.rooms_per_bot, "local rooms for each Bot"));
        }
    }
    Ok(())
}

fn write(tx: &mut Tx<'_>, cx: &Scope, ticket: &RoomTicket, bots: &[BotId]) -> Result<()> {
    for &bot_id in bots {
        let claimant = Claimant {
            seq: tx.next_seq(),
            ticket_id: ticket.id,
            room: ticket.room.clone(),
            inviter_bot: ticket.bot_id,
            bot_id,
            owner_id: cx.caller.owner,
            chosen: cx.caller.speaks_for_person(),
            created_at: tx.now(),
            ended_at: None,
        };
        tx.insert_claimant(&claimant)?;
    }
    tx.update(&RoomTicket { uses: ticket.uses + 1, ..ticket.clone() })?;
    let fact = RoomFact::LocalInviteClaimed { inviter_bot: ticket.bot_id, bots };
    super::audit(tx, cx, ticket, Some(cx.caller.owner), fact)
}

impl Operation for ClaimLocalInvite {
    const SPEC: Spec = Spec::named("claim_local_room_invite")
        .post("/v1/local-room-invites/{ticket}/claim", 200)
        .for_any_token()
        .widens();
    type Context = Call;
    type Output = Claimed;

    async fn run(self, cx: &Call) -> Result<Claimed> {
        let this = self.clone();
        let key = cx.read(move |db, cx| this.key(db, cx)).await?;
        let attempt = Attempt::begin(cx, key).await?;
        match cx.commit(move |tx, cx| self.claim(tx, cx)).await {
            Ok((repeated, false)) => Ok(repeated),
            outcome => Ok(attempt.settle(cx, outcome).await?.0),
        }
    }
}
