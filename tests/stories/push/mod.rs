//! Webhooks and their pushes. Every URL here leads to a receiver that the story itself started.

mod scene;

mod batches;
mod bodies;
mod callers;
mod cap;
mod endings;
mod guard;
mod headers;
mod log;
mod onboarding;
mod restarts;
mod retries;
mod rollback;
mod secrets;
mod test_pushes;
mod tools;
mod urls;
