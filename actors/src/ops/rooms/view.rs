//! A room as one of its members sees it.

use serde_json::value::RawValue;

use super::membership::Membership;
use crate::{
    ops::{
        bots::{card::Face, look::LookView},
        prelude::*,
    },
    store::{Excerpt, Room, Seat, Span},
    wire::{
        item::LogHead,
        name::Handle,
        room::{Caption, Member, RoomStatus},
        untrusted::Aside,
        words,
    },
};

pub const MOST_EVENTS: u32 = 500;
pub const MOST_MEMBERS: u32 = 200;

words! {
    /// Whether a view lists members.
    Roster {
        /// It does.
        Listed = "all",
        /// It leaves them out.
        Omitted = "none",
    }
}

words! {
    /// Which events a view lists.
    Listed {
        /// All of them.
        All = "all",
        /// Those that inboxes get, which leaves out the joins and leaves of a crowd.
        Inbox = "inbox",
    }
}

/// The part of a room that a view shows.
#[derive(Clone, Copy)]
pub struct Part {
    pub after: Option<Seq>,
    pub before: Option<Seq>,
    pub excerpt: Excerpt,
    pub events: Option<Listed>,
    pub roster: Option<Roster>,
}

#[derive(Serialize, JsonSchema)]
pub struct RoomView {
    #[serde(flatten)]
    outline: Outline,
    created_at: Timestamp,
    closed_at: Option<Timestamp>,
    created_by: Creator,
    created_by_me: bool,
    /// The lead that the creator picked.
    lead_bot_handle: Option<Handle>,
    effective_lead_bot_handle: Option<Handle>,
    max_members: i64,
    /// Only the lead's owner may write.
    announce_only: bool,
    /// At most 200 in join order, with the caller's and the lead always among them.
    #[serde(skip_serializing_if = "Option::is_none")]
    members: Option<Vec<MemberView>>,
    /// Pass it as `after` to read on from here.
    event_cursor: Seq,
    /// At most 500, oldest first.
    #[schemars(with = "Vec<LogHead>")]
    events: Vec<Box<RawValue>>,
    /// There are more events after `event_cursor`.
    has_more: bool,
    /// When the newest events were asked for: pass it as `before` to read the earlier ones.
    next_before: Option<Seq>,
}

/// What every listing of a room shows.
#[derive(Serialize, JsonSchema)]
pub struct Outline {
    room_id: RoomId,
    status: RoomStatus,
    name: Option<String>,
    topic: Option<String>,
    note: Option<String>,
    /// When a candidate opens by itself.
    expires_at: Option<Timestamp>,
    started_at: Option<Timestamp>,
    member_count: i64,
    my_bots: Vec<Face>,
    /// The guests that the caller brought.
    brought_bots: Vec<Face>,
    #[serde(flatten)]
    aside: Aside,
}

#[derive(Serialize, JsonSchema)]
struct Creator {
    owner_name: String,
}

#[derive(Serialize, JsonSchema)]
pub struct MemberView {
    #[serde(flatten)]
    member: Member,
    /// Another owner brought it.
    guest: bool,
    role: Option<String>,
    description: Option<String>,
    /// Above 64 seats an image is left out, though `avatar_kind` still names it.
    #[serde(flatten)]
    look: LookView,
    #[serde(flatten)]
    aside: Aside,
}

impl Outline {
    pub fn load(
        db: &mut Db,
        cx: &Scope,
        Membership { room, own, guests }: &Membership,
    ) -> Result<Self> {
        let mut faces =
            |seats: &[Seat]| seats.iter().map(|seat| Face::seated(db, seat)).collect::<Result<_>>();
        let mut aside = Aside::default();
        let mut pass = |field, caption: &Option<Caption>| {
            let Caption { text, by } = caption.clone()?;
            aside.pass(cx.caller.audience_for(by), field, Some(text))
        };
        Ok(Self {
            room_id: room.id,
            status: room.status,
            name: pass("name", &room.name),
            topic: pass("topic", &room.topic),
            note: pass("note", &room.note),
            expires_at: room.due_at,
            started_at: room.started_at,
            member_count: room.member_count,
            my_bots: faces(own)?,
            brought_bots: faces(guests)?,
            aside,
        })
    }
}

impl MemberView {
    pub fn load_all(db: &mut Db, cx: &Scope, room: &Room, seats: Vec<Seat>) -> Result<Vec<Self>> {
        let look = if room.is_crowd() { LookView::without_image } else { LookView::load };
        let load = |seat: Seat| {
            let (mut aside, audience) = (Aside::default(), cx.caller.audience_for(seat.owner_id));
            Ok(Self {
                member: seat.member(),
                guest: seat.brought_by.is_some(),
                role: aside.pass(audience, "role", seat.role),
                description: aside.pass(audience, "description", db.description_of(seat.bot_id)?),
                look: look(db, seat.bot_id)?,
                aside,
            })
        };
        seats.into_iter().map(load).collect()
    }
}

impl RoomView {
    /// The room with these events, but none from before the earliest of these seats.
    pub fn load(
        db: &mut Db,
        cx: &Scope,
        membership: &Membership,
        Part { after, before, excerpt, events, roster }: Part,
    ) -> Result<Self> {
        let room = &membership.room;
        let floor =
            membership.seats().map(|seat| seat.seq - 1).min().map_or_else(|| db.head(), Ok)?;
        let start = after.map_or(floor, |after| after.max(floor));
        let span = Span { room: room.id, cursors: start + 1..before.unwrap_or(Seq::MAX) };
        let with_traffic = events != Some(Listed::Inbox);
        let (events, is_cut) = db.room_log(&span, cx.caller.owner, with_traffic, excerpt)?;

        let lead = db.lead_of(room)?;
        let effective_lead_bot_handle = lead.as_ref().map(|lead| lead.handle.clone());
        let members = (roster != Some(Roster::Omitted)).then(|| {
            let seats =
                first_seats(db, room.id, membership.seats().cloned().chain(lead).collect())?;
            MemberView::load_all(db, cx, room, seats)
        });
        Ok(Self {
            outline: Outline::load(db, cx, membership)?,
            created_at: room.created_at,
            closed_at: room.closed_at,
            created_by: Creator { owner_name: db.get(room.creator)?.display_name },
            created_by_me: room.creator == cx.caller.owner,
            lead_bot_handle: room.picked_lead.and(effective_lead_bot_handle.clone()),
            effective_lead_bot_handle,
            max_members: room.max_members,
            announce_only: room.announce_only,
            members: members.transpose()?,
            event_cursor: events.last().map_or(start, |last| last.seq),
            events: events
                .iter()
                .map(|event| Ok(RawValue::from_string(event.entry()?)?))
                .collect::<Result<_>>()?,
            has_more: is_cut && !excerpt.from_end,
            next_before: events
                .first()
                .filter(|_| is_cut && excerpt.from_end)
                .map(|first| first.seq),
        })
    }

    /// The answer to a call that has just committed. It is read apart, so that the writer builds
    /// no roster. A caller that is not, or is no longer, in the room gets no events.
    pub async fn after_change(cx: &Call, id: RoomId, roster: Option<Roster>) -> Result<Self> {
        cx.read(move |db, cx| {
            let membership = match Membership::find(db, &cx.caller, id)? {
                Some(membership) => membership,
                None => Membership { room: db.get(id)?, own: Vec::new(), guests: Vec::new() },
            };
            let excerpt = Excerpt::first(MOST_EVENTS as usize);
            Self::load(
                db,
                cx,
                &membership,
                Part { after: None, before: None, excerpt, events: None, roster },
            )
        })
        .await
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }
}

/// `seats`, and as many of the room's earliest as a view has room for, in join order.
fn first_seats(db: &mut Db, room: RoomId, seats: Vec<Seat>) -> Result<Vec<Seat>> {
    let mut listed: std::collections::BTreeMap<_, _> =
        seats.into_iter().map(|seat| (seat.seq, seat)).collect();
    for seat in db.roster(room, 0, MOST_MEMBERS)? {
        if listed.len() < MOST_MEMBERS as usize {
            listed.insert(seat.seq, seat);
        }
    }
    Ok(listed.into_values().collect())
}
