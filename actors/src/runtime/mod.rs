//! Running actors: their directory, supervision, admission and clock. It knows no entity.

pub mod admission;
mod cell;
pub mod clock;
pub mod directory;
pub mod disk;
pub mod faults;
pub mod lease;
pub mod supervision;
pub mod threads;
