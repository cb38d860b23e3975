use serde_json::{Value, json};

use super::{Label, list_entries::EntryView};
use crate::{
    effects::calendar,
    ops::prelude::*,
    wire::{calendar::Interval, input::Patch},
};

/// Changes an entry in the owner's calendar. Fields that are left out stay, and null clears a title or
/// location. A meeting's time was agreed by two: to move one, delete it and book again.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateCalendarEntry {
    entry_id: EntryId,
    #[schemars(with = "Option<Timestamp>")]
    start: Option<Value>,
    #[schemars(with = "Option<Timestamp>")]
    end: Option<Value>,
    #[serde(default)]
    title: Patch<Label>,
    #[serde(default)]
    location: Patch<Label>,
}

impl Operation for UpdateCalendarEntry {
    const SPEC: Spec = Spec::named("update_calendar_entry")
        .route(Method::Patch, "/v1/calendar/entries/{entry_id}", 200)
        .tool(Effect::Local)
        .account_wide()
        .widens();
    type Context = Call;
    type Output = EntryView;

    async fn run(self, cx: &Call) -> Result<EntryView> {
        cx.commit(move |tx, cx| {
            let mut entry = super::own_entry(tx, cx, self.entry_id)?;
            let (start, end) = (json!(entry.starts_at), json!(entry.ends_at));
            let slot = Interval::read(
                self.start.as_ref().unwrap_or(&start),
                self.end.as_ref().unwrap_or(&end),
            )?;
            if entry.booking_id.is_some() && slot != entry.slot() {
                return Err(Code::InvalidState
                    .because("a meeting cannot be moved by one side; delete it and book another"));
            }
            (entry.starts_at, entry.ends_at) = (slot.start, slot.end);
            for (patch, field) in
                [(&self.title, &mut entry.title), (&self.location, &mut entry.location)]
            {
                if !patch.is_kept() {
                    *field = patch.value().map(|label| (**label).to_owned());
                }
            }
            calendar::update(tx, &entry)?;
            EntryView::load(tx, cx, entry)
        })
        .await
    }
}
