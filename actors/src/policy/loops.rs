//! Noticing two Bots that are going in circles.

use std::{
    collections::VecDeque,
    hash::{DefaultHasher, Hash, Hasher},
};

use serde::{Deserialize, Serialize};

use super::pattern::pattern;
use crate::wire::line::Payload;

/// How many earlier lines a new one is compared with.
pub const MEMORY: usize = 3;

/// What loop detection needs to remember of a line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    /// A hash of its words, without case, spacing or punctuation.
    gist: Option<u64>,
    /// It is nothing but a greeting or a pleasantry.
    small_talk: bool,
}

impl Trace {
    /// The trace of a line. One that carries data or files is never a repeat or small talk.
    pub fn of(payload: &Payload) -> Self {
        let is_bare = payload.structured.is_none() && payload.attachments.is_empty();
        if is_bare { Self::of_text(&payload.text) } else { Self::default() }
    }

    /// The trace of a line that is only text.
    pub fn of_text(text: &str) -> Self {
        let small_talk = pattern!(concat!(
            r"(?iu)^\s*(?:thanks?(?: you)?|you['’]?re welcome|ok(?:ay)?|cheers|bye|great",
            "|sounds good|have a (?:nice|great) day|hi|hello|hey",
            "|good (?:morning|afternoon|evening|night)",
            r"|谢谢|多谢|不客气|好的|收到|祝好|再见|没问题|你好|您好)[!！。.~\s]*$",
        ));

        let mut words = pattern!(r"(?u)\p{P}").replace_all(text, "").to_lowercase();
        words.retain(|c| !c.is_whitespace());
        let mut hasher = DefaultHasher::new();
        words.hash(&mut hasher);
        Self {
            gist: (!words.is_empty()).then(|| hasher.finish()),
            small_talk: small_talk.is_match(text),
        }
    }

    /// Whether it says what `earlier` did.
    pub fn repeats(self, earlier: Self) -> bool {
        self.gist.is_some() && self.gist == earlier.gist
    }

    /// Whether it is nothing but a greeting or a pleasantry.
    pub fn is_small_talk(self) -> bool {
        self.small_talk
    }
}

/// Whose line it is, from one Bot's side of a chat.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    /// That Bot's own.
    Own,
    /// Its peer's.
    Peer,
}

/// The last lines that one side can see. The peer's undelivered drafts are never among them.
#[derive(Debug, Clone, Default)]
pub struct History(VecDeque<(Speaker, Trace)>);

impl History {
    /// Adds the newest line.
    pub fn push(&mut self, speaker: Speaker, trace: Trace) {
        if self.0.len() == MEMORY {
            self.0.pop_front();
        }
        self.0.push_back((speaker, trace));
    }

    /// Whether this side's next line repeats a recent one, or is the fourth pleasantry in a row.
    /// Returning the peer's greeting is not a repeat.
    pub fn loops_with(&self, next: Trace) -> bool {
        let repeats = |(speaker, earlier): &(Speaker, Trace)| {
            let is_echo = *speaker == Speaker::Peer && next.small_talk;
            next.repeats(*earlier) && !is_echo
        };
        let all_small_talk =
            self.0.len() == MEMORY && self.0.iter().all(|(_, line)| line.small_talk);
        self.0.iter().any(repeats) || (all_small_talk && next.small_talk)
    }
}
