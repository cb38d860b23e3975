//! Progress bars. They are drawn on standard error, and only if that is a terminal.

use botsocial_actors::Progress;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn bar(doing: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:40} {pos}/{len} {msg}");
    let bar = ProgressBar::new(length).with_style(style.expect("the template is a constant"));
    bar.with_prefix(doing).with_finish(ProgressFinish::AndClear)
}

/// One bar for work in several parts.
pub fn in_parts(doing: &'static str) -> impl Progress {
    let bar = bar(doing, 0);
    move |part: &str, done: i64, of: i64| {
        bar.set_length(of.unsigned_abs());
        bar.set_position(done.unsigned_abs());
        bar.set_message(part.to_owned());
    }
}
