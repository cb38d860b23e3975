//! Face rooms and local rooms.

mod cost;
mod entering;
mod first_room;
mod listening;
mod reach;
mod talking;
