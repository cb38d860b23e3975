use crate::{
    effects::calendar,
    ops::prelude::*,
    wire::{calendar::EntryStatus, time::zone, views::Done},
};

/// Deletes an entry from the owner's calendar. For a meeting that they organised this calls it off,
/// and for an invitation it declines. The friend is told, so that takes a confirm code.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteCalendarEntry {
    entry_id: EntryId,
}

impl Operation for DeleteCalendarEntry {
    const SPEC: Spec = Spec::named("delete_calendar_entry")
        .delete("/v1/calendar/entries/{entry_id}")
        .tool(Effect::Destructive)
        .two_step()
        .account_wide()
        .widens();
    type Context = Call;
    type Output = Done;

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let id = self.entry_id;
        let summary = cx.read(move |db, cx| {
            let entry = super::own_entry(db, cx, id)?;
            let Some(booking) = entry.booking_id.filter(|_| entry.status != EntryStatus::Cancelled)
            else {
                return Ok(None);
            };
            let friend = db.get(booking)?.other(entry.owner_id).bot;
            let when = entry.starts_at.for_people(&zone(&db.get(entry.owner_id)?.timezone)?);
            Ok(Some(Summary::new(format!(
                "Withdraw from the meeting with {} on {when}.",
                db.get(friend)?.handle
            ))))
        });
        Ok(summary.await?.and_then(|summary| summary.for_models(cx)))
    }

    async fn run(self, cx: &Call) -> Result<Done> {
        cx.commit(move |tx, cx| {
            let entry = super::own_entry(tx, cx, self.entry_id)?;
            calendar::remove(tx, &entry, cx.actor).map(|()| Done::OK)
        })
        .await
    }
}
