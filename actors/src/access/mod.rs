//! Who is calling, and whether that still holds when their write commits.

mod attempts;
mod authority;
mod claim;
mod principal;
mod sessions;

pub use self::{
    attempts::Attempts,
    authority::{Authority, NONCE_MEMORY, replayed},
    claim::{Claim, Claims},
    principal::{Principal, not_custodial, unauthorized},
    sessions::Sessions,
};
