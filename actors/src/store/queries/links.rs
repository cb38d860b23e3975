//! What lets one Bot write to another: a friendship, or a room that they share.

use crate::{
    policy::reach::{ChatGrant, Link, Tie},
    store::{
        Conversation, Db,
        driver::prelude::*,
        schema::{grants, relationships},
    },
    wire::{
        capability::Capability,
        error::Result,
        id::{BotId, RelationshipId},
        status::{GrantStatus, RelationshipStatus},
        time::Timestamp,
    },
};

impl Db {
    /// What lets `sender` write in `chat`. When a room's reach has ended, a friendship stands in.
    pub fn link_in(&mut self, chat: &Conversation, sender: BotId) -> Result<Link> {
        let recipient = chat.other(sender).bot;
        let Some(room) = &chat.room else {
            return self.link(chat.relationship_id, sender, recipient);
        };
        if let Some(grant) = self.room_grant(room, recipient, sender)? {
            return Ok(Link {
                tie: Some(Tie::Room),
                grant: Some(ChatGrant {
                    expires_at: Timestamp::NEVER,
                    reply_only: grant.is_reply_only(),
                }),
                auto_approve: grant.grantee.chosen,
                paused: self
                    .friendship(sender, recipient)?
                    .is_some_and(|friends| friends.is_paused()),
                ..self.no_link(sender, recipient)?
            });
        }
        match self.friendship(sender, recipient)? {
            Some(friends) => {
                Ok(Link { renewable_until: None, ..self.link(friends.id, sender, recipient)? })
            }
            None => self.no_link(sender, recipient),
        }
    }

    /// What lets `sender` write to `recipient` on this relationship.
    pub fn link(&mut self, id: RelationshipId, sender: BotId, recipient: BotId) -> Result<Link> {
        let read = |db: &mut Self| db.read_link(id, sender, recipient);
        self.recalled(|known| &mut known.links, (id, sender, recipient), read)
    }

    fn read_link(&mut self, id: RelationshipId, sender: BotId, recipient: BotId) -> Result<Link> {
        use relationships::{
            requester_auto_approve, requester_bot, requester_paused, status, target_auto_approve,
            target_paused,
        };
        let (friends, paused, sender_asked, requester_auto, target_auto): (
            bool,
            bool,
            bool,
            bool,
            bool,
        ) = (relationships::table.find(id))
            .select((
                status.eq(RelationshipStatus::Active),
                requester_paused.or(target_paused),
                requester_bot.eq(sender),
                requester_auto_approve,
                target_auto_approve,
            ))
            .get_result(&mut self.0)?;
        let grants: Vec<(bool, Capability, bool, bool, Timestamp)> = grants::table
            .filter(grants::relationship_id.eq(id).and(grants::status.eq(GrantStatus::Active)))
            .select((
                grants::grantee_bot.eq(sender),
                grants::capability,
                grants::reply_only,
                grants::renews,
                grants::expires_at,
            ))
            .load(&mut self.0)?;

        let mut link = Link {
            tie: friends.then_some(Tie::Friendship),
            paused,
            auto_approve: if sender_asked { requester_auto } else { target_auto },
            ..self.no_link(sender, recipient)?
        };
        for (held_by_sender, capability, reply_only, renews, expires_at) in grants {
            if held_by_sender && capability == Capability::Chat {
                link.grant = Some(ChatGrant { expires_at, reply_only });
            } else if !held_by_sender && renews {
                let earliest = link.renewable_until.get_or_insert(expires_at);
                *earliest = expires_at.min(*earliest);
            }
        }
        Ok(link)
    }

    fn no_link(&mut self, sender: BotId, recipient: BotId) -> Result<Link> {
        let (sender, recipient) = (self.bot_status(sender)?, self.bot_status(recipient)?);
        Ok(Link {
            tie: None,
            paused: false,
            sender,
            recipient,
            grant: None,
            auto_approve: false,
            renewable_until: None,
        })
    }
}
