//! A client that behaves as FlyBot does.

mod approving;
mod chatting;
mod client;
mod fallbacks;
mod inviting;
mod sharing;
mod starting;
mod wire;
