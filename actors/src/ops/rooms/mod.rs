//! Face rooms: entering, reading, writing in, leading and leaving them.

pub mod choice;
pub mod close;
pub mod create;
pub mod digest;
pub mod entry;
pub mod get;
pub mod join;
pub mod join_by_ticket;
pub mod leave;
pub mod lift_ban;
pub mod list;
pub mod list_bans;
pub mod list_members;
pub mod membership;
pub mod pick_lead;
pub mod remove_member;
pub mod search;
pub mod send;
pub mod set_note;
pub mod set_roles;
mod settings;
pub mod start;
pub mod update;
pub mod view;
