//! An owner's calendar: its entries, its `CalDAV` account, and who may ask when they are busy.

pub mod add_entry;
pub mod connect;
pub mod delete_entry;
pub mod disconnect;
pub mod free_busy;
pub mod get_connection;
pub mod list_entries;
pub mod update_entry;

use crate::{ops::prelude::*, store::CalendarEntry};

/// A title or a location.
pub type Label = crate::wire::input::Text<0, 500>;

fn own_entry(db: &mut Db, cx: &Scope, id: EntryId) -> Result<CalendarEntry> {
    let entry = db.find(id)?.filter(|entry| entry.owner_id == cx.caller.owner);
    entry.ok_or_else(|| Code::EntryNotFound.because("entry_id: your calendar has no such entry"))
}
