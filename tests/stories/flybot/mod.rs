//! A client that behaves as FlyBot does.

mod approving;
mod chatting;
mod client;
mod fallbacks;
mod inviting;
mod local_rooms;
mod room_links;
mod room_talk;
mod rooms;
mod seat;
mod sharing;
mod starting;
mod wire;
