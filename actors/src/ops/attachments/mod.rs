//! Files that go with lines.

pub mod delete;
pub mod get;
mod intake;
pub mod links;
pub mod list;
pub mod upload;

use std::collections::HashSet;

use crate::{
    effects::attachments,
    ops::prelude::*,
    wire::{file::FileRef, json::Fields},
};

const MOST_PER_LINE: usize = 5;

/// The files that `bot` wants on a new line, if each is spare and described exactly as uploaded.
pub async fn for_line(cx: &Call, bot: BotId, given: Option<Vec<Fields>>) -> Result<Vec<FileRef>> {
    let Some(given) = given.filter(|given| !given.is_empty()) else { return Ok(Vec::new()) };
    let ids: Vec<_> =
        given.iter().filter_map(|file| file.get("id")?.as_str().map(str::to_owned)).collect();
    if given.len() > MOST_PER_LINE || ids.iter().collect::<HashSet<_>>().len() != given.len() {
        let advice =
            format!("give at most {MOST_PER_LINE} different files, each as its upload answered");
        return Err(Error::invalid("attachments", advice));
    }
    cx.read(move |db, cx| {
        db.find(bot)?
            .filter(|bot| cx.caller.covers(bot.party()))
            .ok_or_else(attachments::unknown)?;
        let check = |(id, given): (String, Fields)| {
            let id = AttachmentId::parse(&id).ok_or_else(attachments::unknown)?;
            let file = attachments::spare(db, bot, id, cx.now)?.reference();
            if FileRef::deserialize(&given).ok().as_ref() != Some(&file) {
                return Err(Code::AttachmentMismatch
                    .because("attachments: pass each one on exactly as its upload answered"));
            }
            Ok(file)
        };
        ids.into_iter().zip(given).map(check).collect()
    })
    .await
}
