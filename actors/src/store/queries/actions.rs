//! What Bots have asked to do in their owners' names.

use crate::{
    store::{Db, driver::prelude::*, row::row, schema::actions},
    wire::{
        calendar::{ActionKind, ActionResult, ActionStatus, Params},
        error::Result,
        id::{ActionId, BotId, ConversationId, Seq},
        time::Timestamp,
    },
};

row! {
    /// An action, from its draft to its end.
    pub struct BotAction in actions {
        pub id: ActionId,
        pub seq: Seq,
        pub conversation_id: ConversationId,
        pub actor_bot: BotId,
        pub kind: ActionKind,
        /// As drafted, never the owner's edit.
        pub params: Params,
        pub justification: Option<String>,
        pub status: ActionStatus,
        pub result: Option<ActionResult>,
        pub created_at: Timestamp,
    }
}

impl Db {
    /// The newest actions of a chat that `reader` may see: its own, and those that the peer has done.
    pub fn actions_for(
        &mut self,
        chat: ConversationId,
        reader: BotId,
        limit: u32,
    ) -> Result<Vec<BotAction>> {
        let visible = actions::actor_bot.eq(reader).or(actions::status.eq(ActionStatus::Executed));
        let newest = actions::table
            .filter(actions::conversation_id.eq(chat).and(visible))
            .order(actions::seq.desc());
        Ok(newest.limit(limit.into()).select(BotAction::as_select()).load(&mut self.0)?)
    }

    pub fn actions_since(&mut self, bot: BotId, since: Timestamp) -> Result<i64> {
        let recent = actions::actor_bot.eq(bot).and(actions::created_at.gt(since));
        Ok(actions::table.filter(recent).count().get_result(&mut self.0)?)
    }
}
