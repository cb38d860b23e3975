//! Cards: what waits for an owner, and their decisions.

pub mod decide;
pub mod list;
mod settle;
pub mod view;
