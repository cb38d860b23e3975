//! Cards: what waits for an owner, and their decisions.

pub mod decide;
pub mod list;
mod release_to_room;
mod settle;
pub mod view;
