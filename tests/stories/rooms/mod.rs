//! Face rooms and local rooms.

mod first_room;
