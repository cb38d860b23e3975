//! Checking what a creator or a lead says of a room.

use std::num::NonZeroU32;

use crate::{
    ops::{free_text, prelude::*},
    wire::{name, room::Caption},
};

/// `text` in `field` as the caller's, once it has passed the screen.
pub async fn caption(cx: &Call, field: &str, text: &str) -> Result<Caption> {
    free_text::unheld(cx, field, Some(text)).await?;
    Ok(Caption { text: text.to_owned(), by: cx.caller.owner })
}

pub async fn name(cx: &Call, text: &str) -> Result<Caption> {
    let name = name::display_name(text)
        .ok_or_else(|| Error::invalid("name", "give a name that is not blank"))?;
    caption(cx, "name", &name).await
}

/// A blank topic is none.
pub async fn topic(cx: &Call, text: Option<&str>) -> Result<Option<Caption>> {
    match given(text) {
        Some(text) => caption(cx, "topic", text.trim()).await.map(Some),
        None => Ok(None),
    }
}

pub fn size(cx: &Call, wanted: u32) -> Result<NonZeroU32> {
    let cap = cx.services().limits.face_room_member_cap;
    let size = NonZeroU32::new(wanted).filter(|size| *size <= cap);
    size.ok_or_else(|| Error::invalid("max_members", format!("expected 1 to {cap}")))
}
