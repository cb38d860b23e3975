//! Screening the free text, other than lines, that reaches another owner.

use super::prelude::*;
use crate::{
    outbound,
    policy::{
        holds,
        screen::{Blocked, Screen},
    },
    wire::{line::Findings, name},
};

/// Screens `text` in `field`, which stays home until the owner has seen what was found.
pub async fn for_card(cx: &Call, field: &str, text: Option<&str>) -> Result<Findings> {
    let Some(text) = text else {
        return Ok(Findings::default());
    };
    let screen = cx
        .read(|db, cx| {
            let owner = db.get(cx.caller.owner)?;
            outbound::screen_of(db, &cx.services.gates, &owner)
        })
        .await?;
    screen.text(text).map_err(|blocked| blocked.refusal(field))
}

/// Screens `text` in `field`, which leaves with no card. What the screen finds may leave only on
/// the word of the person.
pub async fn unheld(cx: &Call, field: &str, text: Option<&str>) -> Result<()> {
    let findings = for_card(cx, field, text).await?;
    if cx.caller.speaks_for_person() { Ok(()) } else { check_clean(field, findings) }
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

/// The display name that `text` in `field` gives, if it gives one.
pub fn display_name(field: &str, text: Option<&str>) -> Result<Option<String>> {
    let name = text.and_then(name::display_name);
    check_name(field, name.as_deref().unwrap_or_default()).map(|_| name)
}

/// Refuses a name in `field` that holds what may never leave.
pub fn check_name(field: &str, name: &str) -> Result<Findings> {
    Screen::default().text(name).map_err(|blocked| blocked.refusal(field))
}

/// The same for an update, in which a name that is given must not be blank.
pub async fn new_display_name(cx: &Call, text: Option<&str>) -> Result<Option<String>> {
    let name = text.and_then(name::display_name);
    if text.is_some() && name.is_none() {
        return Err(Error::invalid("display_name", "give a name that is not blank"));
    }
    unheld(cx, "display_name", name.as_deref()).await.map(|()| name)
}

/// Refuses a name in `field` that a model chose, unless the screen finds nothing in it.
pub fn check_models_name(field: &str, name: Option<&str>) -> Result<()> {
    check_clean(field, check_name(field, name.unwrap_or_default())?)
}

fn check_clean(field: &str, findings: Findings) -> Result<()> {
    if holds::is_clean(&findings) { Ok(()) } else { Err(Blocked(findings.flagged).refusal(field)) }
}
