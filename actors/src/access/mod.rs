//! Who is calling, and whether that still holds when their write commits.

mod attempts;
mod authority;
mod changes;
mod claim;
mod principal;
mod room_budgets;
mod sessions;
mod shares;
mod sign_up;

pub use self::{
    attempts::{Attempts, Source},
    authority::{Authority, NONCE_MEMORY, replayed},
    changes::ChangeBudgets,
    claim::{Claim, Claims},
    principal::{Principal, not_custodial, suspended, unauthorized},
    room_budgets::{Budget, RoomBudgets, Turn},
    sessions::{Sessions, has_lapsed},
    shares::{Holder, Pass, Shares},
    sign_up::{Entrance, SignUpMode, SignUpRules},
};
