//! Screening the free text, other than lines, that reaches another owner.

use super::prelude::*;
use crate::{
    policy::screen::{Blocked, Screen},
    wire::{line::Findings, name},
};

/// Screens `text` in `field`, which a card will hold until the owner has seen what was found.
pub async fn for_card(cx: &Call, field: &str, text: Option<&str>) -> Result<Findings> {
    let Some(text) = text else {
        return Ok(Findings::default());
    };
    let owner = cx.read(|db, cx| db.get(cx.caller.owner)).await?;
    Screen::new(&owner.sensitive_terms).text(text).map_err(|blocked| blocked.refusal(field))
}

/// Screens `text` in `field`, which leaves with no card. What the screen flags may leave only on
/// the word of the person.
pub async fn unheld(cx: &Call, field: &str, text: Option<&str>) -> Result<()> {
    let flagged = for_card(cx, field, text).await?.flagged;
    if flagged.is_empty() || cx.caller.speaks_for_person() {
        Ok(())
    } else {
        Err(Blocked(flagged).refusal(field))
    }
}

/// The display name that `text` in `field` gives, if it gives one.
pub fn display_name(field: &str, text: Option<&str>) -> Result<Option<String>> {
    let name = text.and_then(name::display_name);
    if let Some(Err(blocked)) = name.as_deref().map(|name| Screen::default().text(name)) {
        return Err(blocked.refusal(field));
    }
    Ok(name)
}

/// Screens the `text` of a request that a Bot's owner must approve, and anyone else need not.
/// For a Bot, returns the findings for its card.
pub async fn for_card_or_unheld(
    cx: &Call,
    field: &str,
    text: Option<&str>,
) -> Result<Option<Findings>> {
    match cx.caller.as_bot() {
        Some(_) => for_card(cx, field, text).await.map(Some),
        None => unheld(cx, field, text).await.map(|()| None),
    }
}
