//! Getting into a face room, reading it, leading it and leaving it.

mod scene;

mod budgets;
mod choosing;
mod crowds;
mod digits;
mod finding;
mod gate;
mod guessing;
mod guests;
mod lead;
mod leaving;
mod moderation;
mod named;
mod notes;
mod races;
mod roles;
mod starting;
mod ticket_budgets;
mod tickets;
mod tools;
mod views;
