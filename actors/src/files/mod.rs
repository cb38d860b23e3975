//! The bytes of attachments: sealed on disk, and in memory only a few at a time.

mod shelf;
mod turns;
mod vault;

pub use self::{
    shelf::Shelf,
    turns::{Bulk, FileTurns},
    vault::Vault,
};
