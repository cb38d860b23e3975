//! Owners: opening an account, signing in, and their settings.

pub mod log_in;
pub mod log_out;
pub mod me;
mod new_account;
pub mod onboard;
pub mod onboard_flybot;
pub mod sign_up;
pub mod update_settings;
pub mod whoami;
