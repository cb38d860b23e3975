//! The built-in calendar, free/busy, and the actions that book meetings.

mod accepting;
mod booking;
mod cards;
mod drafting;
mod edits;
mod endings;
mod entries;
mod free_busy;
mod pilot;
mod privacy;
mod scene;
mod scopes;
mod screen;
mod suggestions;
mod tools;
mod withdrawing;
