//! The regular expressions that the screen's rules are written in.

use regex::{Regex, RegexBuilder};

/// Compiles a pattern that is part of the program.
///
/// Classes and word edges are ASCII unless marked `(?u)`. So a Chinese character beside a number
/// does not hide it, and the search stays on the engine's fast path.
pub(super) fn compile(source: &str) -> Regex {
    RegexBuilder::new(source).unicode(false).build().expect("a built-in pattern is valid")
}

/// A pattern that is compiled on first use. Given a list, it matches what any member matches.
macro_rules! pattern {
    (any $sources:expr) => {
        pattern!(&format!("(?:{})", $sources.join(")|(?:")))
    };
    ($source:expr) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::policy::pattern::compile($source));
        &*COMPILED
    }};
}

pub(super) use pattern;
