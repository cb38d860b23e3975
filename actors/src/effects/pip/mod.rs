//! The steps of babot/1 that changes share.

pub mod keys;
pub mod letters;
pub mod meetings;
pub mod remote;
pub mod rules;
pub mod visitors;
