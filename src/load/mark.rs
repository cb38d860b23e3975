//! The text of a line, which says who sent it and how many came before.

const OPENING: &str = "Load test sender ";
const BETWEEN: &str = " says line ";
const FILLER: &str = " we could walk along the river and then find somewhere quiet for lunch";

/// Names a line among those of its scenario.
#[derive(Debug, Clone, Copy)]
pub struct Mark {
    pub sender: u32,
    pub nth: u32,
}

impl Mark {
    /// A clean text of `length` characters, or longer if the mark needs it.
    pub fn text(self, length: u16) -> String {
        let mut text = format!("{OPENING}{}{BETWEEN}{}:", self.sender, self.nth);
        text.extend(FILLER.chars().cycle().take(usize::from(length).saturating_sub(text.len())));
        text
    }

    /// The first mark in an event's JSON. Parsing all of that would make the tester the bottleneck.
    pub fn find(event: &str) -> Option<Self> {
        let (sender, rest) = event.split_once(OPENING)?.1.split_once(BETWEEN)?;
        Some(Self { sender: sender.parse().ok()?, nth: rest.split_once(':')?.0.parse().ok()? })
    }
}
