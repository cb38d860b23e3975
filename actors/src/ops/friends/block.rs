use super::NewStatus;
use crate::{
    effects::{
        blocks,
        friendships::{self, Ask},
    },
    ops::prelude::*,
    store::Relationship,
    wire::{capability::Capabilities, status::RelationshipStatus},
};

/// Blocks another owner, with all their Bots: every friendship with them ends, and they cannot ask
/// again. They are not told that it is a block. Use it when the owner asks; only they can undo it.
#[derive(Deserialize, JsonSchema)]
pub struct Block {
    /// A relationship with that owner.
    relationship_id: Option<RelationshipId>,
    /// Or else the id of one of their Bots.
    bot_id: Option<BotId>,
    /// With `bot_id`: under which own Bot the block is listed. The oldest by default.
    my_bot_id: Option<BotId>,
}

impl Block {
    /// The row under which the block is listed. A pair with none gets one that only this side sees.
    fn row(&self, tx: &mut Tx<'_>, cx: &Scope) -> Result<Relationship> {
        if let Some(id) = self.relationship_id {
            return Ok(super::own_or_unknown(tx, &cx.caller, id)?.0);
        }
        let id =
            self.bot_id.ok_or_else(|| Error::invalid("relationship_id", "give it, or bot_id"))?;
        let other =
            tx.find(id)?.ok_or_else(|| Code::BotNotFound.because("bot_id: no Bot has that id"))?;
        let own = match self.my_bot_id {
            Some(id) => Some(cx.caller.own_bot(tx, id)?),
            None => cx.caller.bots(tx)?.into_iter().next(),
        };
        let own = own.ok_or_else(|| {
            Error::invalid("my_bot_id", "you have no Bot yet; register one first")
        })?;
        if other.owner_id == own.owner_id {
            return Err(Error::invalid("bot_id", "name another owner's Bot"));
        }
        let known = tx
            .relationships_between(own.id, other.id)?
            .into_iter()
            .filter(|row| row.is_known_to(own.owner_id));
        if let Some(newest) = known.max_by_key(|row| row.seq) {
            return Ok(newest);
        }
        let (requested, offered) = (Capabilities::default(), Capabilities::default());
        let pair = Ask {
            requester: own.party(),
            target: other.party(),
            invite_id: None,
            message: None,
            requested,
            offered,
        };
        friendships::store(tx, pair, RelationshipStatus::Revoked)
    }
}

impl Operation for Block {
    const SPEC: Spec = Spec::named("block")
        .protects()
        .post("/v1/blocks", 200)
        .tool(Effect::Destructive)
        .account_wide();
    type Context = Call;
    type Output = NewStatus;

    async fn run(self, cx: &Call) -> Result<NewStatus> {
        cx.commit(move |tx, cx| {
            let (row, owner) = (self.row(tx, cx)?, cx.caller.owner);
            let other =
                if row.requester_owner == owner { row.target_owner } else { row.requester_owner };
            blocks::impose(tx, owner, other, cx.actor)?;
            Ok(NewStatus { relationship_id: row.id, status: RelationshipStatus::Blocked })
        })
        .await
    }
}
