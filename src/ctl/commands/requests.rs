//! The friend requests that wait for an answer.

use serde::Serialize;

use super::{friends::introduce, prelude::*};
use crate::client::{
    Kept,
    api::{Direction, Relationship},
};

#[derive(Debug, Serialize)]
pub struct Requests {
    pub incoming: Vec<Kept<Relationship>>,
    outgoing: Vec<Kept<Relationship>>,
}

impl Requests {
    pub async fn load(cx: &Session) -> Result<Self> {
        let all = cx.bot.call(&api::ListRelationships {}).await?.into_inner().relationships;
        let pending = all.into_iter().filter(|row| row.status.is_pending());
        let (incoming, outgoing) = pending.partition(|row| row.direction == Direction::Incoming);
        Ok(Self { incoming, outgoing })
    }

    pub fn text(&self) -> Text {
        let all = self.incoming.iter().chain(&self.outgoing);
        Text::list(all, "No friend request waits.", |text, request| describe(text, request))
    }
}

pub fn describe(text: &mut Text, request: &Relationship) {
    introduce(text, request);
    text.line(match request.direction {
        Direction::Incoming => "  Asks to be friends. Only the owner can answer.",
        Direction::Outgoing => "  Your request has no answer yet.",
    })
    .field("Asked for", Some(request.requested_capabilities.join(", ")))
    .field("Offered", Some(request.offered_capabilities.join(", ")))
    .quote(request.message.as_deref().unwrap_or_default())
    .untrusted(Some(&request.peer.handle), &request.untrusted_content);
}
