//! What the server gives the console and the pages. `tests/e2e` drives them in a browser.

mod cards;
mod lists;
mod pages;
