//! Face rooms and local rooms.

mod cost;
mod first_room;
mod listening;
