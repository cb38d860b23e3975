//! What a sender's host says about a line, for a chat or a room.

use crate::{
    ops::prelude::*,
    wire::{line::Marks, name::Handle},
};

const MOST_MENTIONS: usize = 8;

/// The marks that the caller asked for, if it may set them.
pub fn read(cx: &Call, typed_by_owner: Option<bool>, named: Option<&[String]>) -> Result<Marks> {
    let (typed_by_owner, named) = (typed_by_owner.unwrap_or(false), named.unwrap_or_default());
    if typed_by_owner && !cx.caller.speaks_for_person() {
        return Err(
            Code::TypedAttestationForbidden.because("typed_by_owner: this token may not set it")
        );
    }
    if named.len() > MOST_MENTIONS {
        return Err(Error::invalid("mentions", format!("give at most {MOST_MENTIONS}")));
    }
    let mut mentions = Vec::new();
    for text in named {
        let handle = Handle::mentioned("mentions", text)?;
        if !mentions.contains(&handle) {
            mentions.push(handle);
        }
    }
    Ok(Marks { typed_by_owner, mentions })
}
