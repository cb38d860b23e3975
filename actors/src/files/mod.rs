//! The bytes of attachments: sealed on disk, and in memory only a few at a time.

mod turns;
mod vault;

pub use self::{
    turns::{Bulk, FileTurns},
    vault::Vault,
};
