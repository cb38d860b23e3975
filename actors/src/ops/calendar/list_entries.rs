use crate::{
    ops::prelude::*,
    store::CalendarEntry,
    wire::{
        calendar::{EntryStatus, Interval},
        untrusted::Aside,
        views::PublicBot,
    },
};

/// Lists the built-in calendar by start: the owner's own entries, meetings, and invitations that
/// wait (`status` is `invited`). It does not show what is in a `CalDAV` calendar.
#[derive(Default, Deserialize, JsonSchema)]
pub struct ListCalendarEntries {
    /// Only those that end after this time.
    from: Option<Timestamp>,
    /// Only those that start before this time.
    to: Option<Timestamp>,
}

#[derive(Serialize, JsonSchema)]
pub struct Entries {
    entries: Vec<EntryView>,
}

#[derive(Serialize, JsonSchema)]
pub struct EntryView {
    id: EntryId,
    owner_id: OwnerId,
    #[serde(flatten)]
    slot: Interval,
    title: Option<String>,
    location: Option<String>,
    /// The other owner in a meeting.
    attendees: Vec<OwnerId>,
    /// Their Bot.
    with: Option<PublicBot>,
    /// `manual` or `botsocial`.
    source: &'static str,
    status: EntryStatus,
    /// Whether it makes the owner busy. An invitation does if its sender may book their time.
    busy: bool,
    organizer_owner: Option<OwnerId>,
    booking_id: Option<BookingId>,
    /// The chat in which a meeting was booked, and in which it can be accepted.
    conversation_id: Option<ConversationId>,
    created_at: Timestamp,
    #[serde(flatten)]
    aside: Aside,
}

impl EntryView {
    pub fn load(db: &mut Db, cx: &Scope, entry: CalendarEntry) -> Result<Self> {
        let (booking, mut aside) =
            (entry.booking_id.map(|id| db.get(id)).transpose()?, Aside::default());
        let organizer_owner = booking.as_ref().map(|booking| booking.organizer_owner);
        let other = booking.as_ref().map(|booking| booking.other(entry.owner_id));
        Ok(Self {
            id: entry.id,
            owner_id: entry.owner_id,
            slot: entry.slot(),
            busy: entry.makes_busy(),
            title: aside.pass(
                cx.caller.audience_for(organizer_owner.unwrap_or(entry.owner_id)),
                "title",
                entry.title,
            ),
            location: entry.location,
            attendees: other.iter().map(|other| other.owner).collect(),
            with: other.map(|other| db.public_bot(other.bot)).transpose()?,
            source: if booking.is_some() { "botsocial" } else { "manual" },
            status: entry.status,
            organizer_owner,
            booking_id: entry.booking_id,
            conversation_id: booking.and_then(|booking| booking.conversation_id),
            created_at: entry.created_at,
            aside,
        })
    }
}

impl ListCalendarEntries {
    pub fn list(&self, db: &mut Db, cx: &Scope) -> Result<Vec<EntryView>> {
        let window = Interval {
            start: self.from.unwrap_or(Timestamp::from_millis(i64::MIN)),
            end: self.to.unwrap_or(Timestamp::NEVER),
        };
        db.entries_in(cx.caller.owner, window)?
            .into_iter()
            .map(|entry| EntryView::load(db, cx, entry))
            .collect()
    }
}

impl Operation for ListCalendarEntries {
    const SPEC: Spec = Spec::named("list_calendar_entries")
        .get("/v1/calendar/entries")
        .tool(Effect::Reads)
        .account_wide();
    type Context = Call;
    type Output = Entries;

    async fn run(self, cx: &Call) -> Result<Entries> {
        Ok(Entries { entries: cx.read(move |db, cx| self.list(db, cx)).await? })
    }
}
