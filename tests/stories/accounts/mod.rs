//! Owners, tokens, homes, Bots and their keys.

mod support;

mod auth_limits;
mod bots;
mod console_decisions;
mod custody;
mod deletion;
mod discovery;
mod emergency_stop;
mod export;
mod homes;
mod keys;
mod logins;
mod looks;
mod member_removal;
mod notifications;
mod onboarding;
mod one_bot_tokens;
mod passwords;
mod preferences;
mod profiles;
mod recovery;
mod sign_up;
mod storage;
mod tokens;
