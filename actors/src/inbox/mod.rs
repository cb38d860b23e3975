//! Live delivery of events, for streams and long polls.
//!
//! A listener follows a cursor. While it keeps up it is handed each commit's events, and when it
//! falls behind it reads the store. So a slow reader costs bounded memory and delays nobody.

mod feed;
mod listener;

pub use self::{
    feed::{Feed, Interest},
    listener::Listener,
};
