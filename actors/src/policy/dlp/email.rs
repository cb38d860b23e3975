//! Email addresses.

use super::{Action, Category, Hit, pattern};

/// A bare handle such as `@bob.bot` is not an address, and neither is `react@18.2.0`.
pub(super) fn find(text: &str) -> impl Iterator<Item = Hit> {
    pattern!(r"(?u)[0-9A-Za-zÀ-ɏ_.+-]+@[0-9A-Za-zÀ-ɏ_-]+(?:\.[0-9A-Za-zÀ-ɏ_-]+)+")
        .find_iter(text)
        .filter(|found| !pattern!(r"@v?\d+(?:\.\d+)+(?:-[\w.]+)?$").is_match(found.as_str()))
        .map(|found| Action::Hold.on(Category::Email, found.range()))
}
