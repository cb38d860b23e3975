//! The vocabulary that clients see: ids, names, envelopes, errors, events and views.
//!
//! Nothing here reads the store or decides who may do what.

pub mod audit;
pub mod calendar;
pub mod canonical;
pub mod capability;
pub mod card;
pub mod envelope;
pub mod error;
pub mod event;
pub mod fact;
pub mod file;
pub mod id;
pub mod input;
pub mod intent;
pub mod item;
pub mod json;
pub mod key;
pub mod line;
pub mod look;
pub mod name;
pub mod pip;
#[cfg(test)]
mod properties;
pub mod push;
pub mod record;
pub mod room;
pub mod room_fact;
pub mod seal;
pub mod secret;
pub mod service_fact;
pub mod status;
pub mod time;
pub mod untrusted;
pub mod views;
mod words;

pub(crate) use words::{string_form, words};
