//! Actions: what a Bot does in its owner's name. Each waits on a card, whatever the owner's settings.

pub mod draft;
pub mod execute;
mod plan;
pub mod view;
