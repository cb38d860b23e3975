use super::password::Proven;
use crate::{
    effects::{
        chats::{self, Ending},
        friendships,
        rooms::{claims, seats},
        tokens,
    },
    ops::prelude::*,
    policy::screen::Terms,
    store::{Bot, Owner},
    wire::{
        fact::Actor,
        room::CloseReason,
        secret::Secret,
        status::{BotStatus, CancelReason},
        views::Done,
    },
};

/// What former friends see in place of the names.
const GONE: &str = "Deleted account";

/// Deletes the account for good. Its friendships and seats end, and its lines, cards, events, keys
/// and names are erased. Its handles stay taken.
/// The audit log and the events already in friends' queues stay.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteAccount {
    password: Secret,
}

impl Operation for DeleteAccount {
    const SPEC: Spec = Spec::named("delete_account").post("/v1/me/delete", 200);
    type Context = Call;
    type Output = Done;

    async fn run(self, cx: &Call) -> Result<Done> {
        let proven = Proven::caller(cx, &self.password).await?;
        cx.commit(move |tx, cx| {
            let owner = proven.owner(tx)?;
            erase(tx, &owner, cx.actor).map(|()| Done::OK)
        })
        .await
    }
}

/// Deletes an account, and overwrites what it held.
pub fn erase(tx: &mut Tx<'_>, owner: &Owner, actor: Actor) -> Result<()> {
    tx.shredding(|tx| empty(tx, owner, actor))
}

/// The rows of the owner and their Bots stay, emptied, since other owners' rows refer to them.
fn empty(tx: &mut Tx<'_>, owner: &Owner, actor: Actor) -> Result<()> {
    let (id, bots) = (owner.id, tx.bots_of(owner.id)?);
    tx.erase_from_rooms(id, GONE)?;
    for bot in &bots {
        let hidden = tx.requests_to(bot.id)?.into_iter().filter(|request| !request.announced);
        for mut row in tx
            .relationships_of(bot.id)?
            .into_iter()
            .chain(hidden)
            .filter(|row| row.status.is_live())
        {
            friendships::revoke(tx, &mut row, id, CancelReason::Revoked, actor)?;
        }
        for chat in tx.room_threads_of(bot.id)? {
            chats::close(tx, chat.id, &Ending::Unfriended(CancelReason::Revoked), actor)?;
        }
        seats::end_where(tx, bot.id, |_| true, CloseReason::RoomLeft, actor)?;
        claims::withdraw_bot(tx, bot.id)?;
    }
    for bot in bots {
        tx.erase_bot(bot.id)?;
        tx.update(&Bot {
            display_name: GONE.to_owned(),
            description: None,
            status: BotStatus::Revoked,
            ..bot
        })?;
    }
    tokens::revoke_where(tx, id, |_| true)?;
    tx.erase_owner(id)?;
    tx.update(&Owner {
        username: String::new(),
        // Keys are looked up in lowercase, so nobody can sign in as this.
        username_key: format!("DELETED {id}"),
        password_hash: String::new(),
        display_name: GONE.to_owned(),
        timezone: "UTC".to_owned(),
        sensitive_terms: Terms::default(),
        notify_bot_id: None,
        quiet_hours: None,
        due_at: None,
        signed_up_from: None,
        ..owner.clone()
    })?;
    tx.raise_version(id)?;
    tx.audit(actor, id, &[id], &Fact::OwnerDeleted {})
}
