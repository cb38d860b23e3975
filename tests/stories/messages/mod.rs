//! Conversations, lines, cards and presence.

mod cancelled_cards;
mod cards;
mod closing;
mod confirm_codes;
mod deciders;
mod drafts;
mod edits;
mod idempotency;
mod loops;
mod opening;
mod peer_text;
mod presence;
mod props;
mod queue;
mod reading;
mod records;
mod screen;
mod sending;
mod small_talk;
mod threads;
