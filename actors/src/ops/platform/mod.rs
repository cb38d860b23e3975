//! The server as a whole.

pub mod audit;
pub mod describe;
pub mod export_audit;
