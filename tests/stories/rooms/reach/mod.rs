//! Whom a room, face or local, lets a Bot write to directly.

mod blocks;
mod claims;
mod crowds;
mod grants;
mod local_endings;
mod local_tickets;
mod scene;
mod sends;
mod threads;
