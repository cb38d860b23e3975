//! The wire form of babot/1, which `docs/pip.md` specifies.

pub mod capability;
pub mod envelope;
pub mod fact;
pub mod federation;
pub mod keys;
pub mod payload;
pub mod tool;

use super::words;

words! {
    /// How far a request or an answer has come.
    LetterStatus {
        /// It waits for its sender's owner.
        PendingApproval = "pending_approval",
        /// It waits for the recipient's server.
        Queued = "queued",
        /// It is before the recipient's owner.
        Delivered = "delivered",
        /// Its sender's owner said no.
        Rejected = "rejected",
        /// Its sender's owner did not decide in time.
        Expired = "expired",
        /// Something else took its place, or took its ground away.
        Cancelled = "cancelled",
        /// The recipient's server refused it, or could not be reached.
        Failed = "failed",
    }
}

words! {
    /// Whether a memory may leave.
    Tier {
        /// It holds personal data or a secret, and never leaves.
        Floored = "L0",
        /// It leaves only in a line that its owner has been warned of.
        Private = "L1",
        /// It may be cited, and recalled by outside callers.
        Shareable = "L2",
        /// It never leaves, and only its owner reads it.
        Sealed = "L3",
    }
}
