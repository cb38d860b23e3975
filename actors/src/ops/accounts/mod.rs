//! Owners: opening an account, signing in, their settings, and leaving.

pub mod change_password;
pub mod delete;
pub mod end_session;
pub mod export;
pub mod list_sessions;
pub mod log_in;
pub mod log_out;
pub mod me;
mod new_account;
pub mod new_recovery_codes;
pub mod onboard;
pub mod onboard_flybot;
pub mod onboard_own_key;
pub mod password;
pub mod recover;
pub mod replace_password;
pub mod set_decisions;
pub mod set_timezone;
pub mod sign_up;
pub mod update_settings;
pub mod whoami;
