use serde_json::Value;

use super::Label;
use crate::{
    effects::calendar,
    ops::prelude::*,
    policy::limits,
    store::CalendarEntry,
    wire::calendar::{EntryStatus, Interval},
};

/// Marks the owner as busy in the built-in calendar. A friend may learn when, and never what or
/// where: a line that holds the title or location waits for the owner.
#[derive(Deserialize, JsonSchema)]
pub struct AddCalendarEntry {
    /// With its offset, such as `2027-01-05T09:30:00+01:00`.
    #[serde(default)]
    #[schemars(with = "Timestamp")]
    start: Value,
    #[serde(default)]
    #[schemars(with = "Timestamp")]
    end: Value,
    title: Option<Label>,
    location: Option<Label>,
}

#[derive(Serialize, JsonSchema)]
pub struct AddedEntry {
    id: EntryId,
    #[serde(flatten)]
    slot: Interval,
}

impl Operation for AddCalendarEntry {
    const SPEC: Spec = Spec::named("add_calendar_entry")
        .post("/v1/calendar/entries", 201)
        .tool(Effect::Local)
        .account_wide();
    type Context = Call;
    type Output = AddedEntry;

    async fn run(self, cx: &Call) -> Result<AddedEntry> {
        let slot = Interval::read(&self.start, &self.end)?;
        let entry = CalendarEntry {
            id: EntryId::new(cx.now()),
            owner_id: cx.caller.owner,
            starts_at: slot.start,
            ends_at: slot.end,
            title: self.title.map(Into::into),
            location: self.location.map(Into::into),
            status: EntryStatus::Confirmed,
            booking_id: None,
            holds_slot: false,
            created_at: cx.now(),
        };
        cx.commit(move |tx, cx| {
            let most = cx.limits().calendar_entries_per_owner;
            if limits::is_full(tx.entry_count(entry.owner_id)?, most) {
                return Err(Error::quota(most, "calendar entries for each owner"));
            }
            calendar::add(tx, &entry).map(|()| AddedEntry { id: entry.id, slot })
        })
        .await
    }
}
