//! Live delivery of events, for streams and long polls.
//!
//! A listener follows a cursor. While it keeps up it merges its own tray with the rings of its
//! rooms, and when it falls behind it reads the store. So a slow reader costs bounded memory and
//! delays nobody.

mod feed;
mod listener;
mod ring;
mod subscription;
mod tray;

pub use self::{feed::Feed, listener::Listener, subscription::Subscription, tray::Interest};
