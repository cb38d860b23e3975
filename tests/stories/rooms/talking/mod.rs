//! What is said in a face room, how seats end, and what is left afterwards.

mod audit;
mod cards;
mod endings;
mod events;
mod guests;
mod lines;
mod loops;
mod pace;
mod presence;
mod recap;
mod repeats;
pub mod scene;
