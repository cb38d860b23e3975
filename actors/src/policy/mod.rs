//! The rules, as plain functions of state, request and time.
//!
//! Nothing here waits, reads the store or looks at a clock.

pub mod capabilities;
mod dlp;
pub mod files;
mod fold;
pub mod gate;
pub mod holds;
mod injection;
pub mod limits;
pub mod loops;
pub mod oauth;
pub mod pace;
mod pattern;
mod phrases;
mod places;
pub mod quiet;
pub mod reach;
pub mod recall;
pub mod schedule;
pub mod screen;
pub mod tasks;
pub mod voice;
pub mod webhook;
pub mod window;

/// Names this set of rules in answers and audit records. Clients match it.
pub const VERSION: &str = "2026.10.1-mvp";
