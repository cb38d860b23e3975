//! The work of babot/1 that must stay off the writer: screening, signing, and reading calendars.

pub mod availability;
pub mod keys;
pub mod post;
