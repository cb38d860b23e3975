//! The log: one JSON object on each line of standard error.

use tracing::Level;
use tracing_subscriber::{filter::Targets, prelude::*};

/// Sends this process's log, and its panics, to standard error.
pub fn start_logging() {
    // Libraries may log whole requests at lower levels, and those hold people's words.
    let targets = Targets::new().with_target("botsocial", Level::INFO).with_default(Level::ERROR);
    let json = tracing_subscriber::fmt::layer().json().flatten_event(true).with_span_list(false);
    tracing_subscriber::registry().with(json.with_writer(std::io::stderr)).with(targets).init();

    // A message that was formatted may quote the text that caused the panic.
    std::panic::set_hook(Box::new(|panic| {
        let reason = panic.payload().downcast_ref::<&'static str>();
        tracing::error!(at = panic.location().map(ToString::to_string), reason, "a panic");
    }));
}
