use super::view::{ClaimView, LocalRoom};
use crate::{
    access::Principal,
    catalogue::Glance,
    ops::{
        prelude::*,
        tickets::{self, Presented},
    },
};

/// Shows which local room a ticket leads to. With a token it also shows the caller's claim or, to
/// the minter, everyone's: that is how the minter learns of them.
#[derive(Deserialize, JsonSchema)]
pub struct PreviewLocalInvite {
    ticket: Presented,
}

#[derive(Serialize, JsonSchema)]
pub struct LocalPreview {
    #[serde(flatten)]
    room: LocalRoom,
    /// Whether the caller's owner has a live claim.
    claimed: bool,
    #[serde(flatten)]
    claims: Option<Claims>,
}

#[derive(Serialize, JsonSchema)]
struct Claims {
    /// The caller's own or, for the minter, the latest.
    claimer: Option<ClaimView>,
    /// For the minter: all that are live, oldest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    claimers: Option<Vec<ClaimView>>,
}

impl PreviewLocalInvite {
    fn load(&self, db: &mut Db, caller: Option<Principal>, now: Timestamp) -> Result<LocalPreview> {
        let ticket = self.ticket.for_local_room(db)?.ok_or_else(tickets::unknown)?;
        let is_minter = caller.is_some_and(|caller| caller.covers(ticket.minter()));
        let mut claimants = match caller {
            Some(_) if is_minter => db.claimants_on(ticket.id)?,
            Some(caller) => db.own_claimants_on(ticket.id, caller.owner)?,
            None => Vec::new(),
        };
        let claimed = !is_minter && !claimants.is_empty();
        // Claims outlive a ticket that has expired or is used up, so those in the room can still look.
        if is_minter || claimed { ticket.check_not_revoked() } else { ticket.check_usable(now) }?;

        claimants
            .retain(|part| is_minter || caller.is_some_and(|caller| caller.covers(part.party())));
        let all = ClaimView::load_all(db, &claimants)?;
        let claims = caller
            .map(|_| Claims { claimer: all.last().cloned(), claimers: is_minter.then_some(all) });
        Ok(LocalPreview { room: LocalRoom::load(db, &ticket)?, claimed, claims })
    }
}

impl Operation for PreviewLocalInvite {
    const SPEC: Spec = Spec::named("preview_local_room_invite")
        .get("/v1/local-room-invites/{ticket}")
        .for_any_token();
    type Context = Glance;
    type Output = LocalPreview;

    async fn run(self, cx: &Glance) -> Result<LocalPreview> {
        let (caller, now) = (cx.caller, cx.now());
        let preview = cx.services().store.read(move |db| self.load(db, caller, now)).await;
        tickets::settle_preview(cx, preview).await
    }
}
