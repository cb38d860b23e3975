use super::list::RelationshipRow;
use crate::{
    effects::friendships,
    ops::{grants::Terms, prelude::*},
    policy::capabilities::{self, Offer},
    store::{Grant, Relationship},
    wire::{
        capability::{self, Capabilities, Capability},
        input::Object,
        status::{GrantStatus, RelationshipStatus},
        words,
    },
};

/// Accepts or declines a request from `pending_incoming`, on the owner's word. It takes a confirm
/// code. `invalid_state` means that the request no longer waits.
#[derive(Deserialize, JsonSchema)]
pub struct RespondToRequest {
    relationship_id: RelationshipId,
    decision: Consent,
    /// What the friend gets besides `chat.public` and `profile.read`.
    grant_capabilities: Option<Vec<Wanted>>,
}

/// A capability's name, or the capability with its terms.
#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a capability's name, or {capability, scope?, expires_in_days?} with 0 to 3650 days"
)]
enum Wanted {
    Name(String),
    WithTerms(Object<Terms>),
}

words! {
    /// An owner's answer to a request for friendship.
    Consent {
        Accept = "accept",
        Decline = "decline",
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Answered {
    relationship_id: RelationshipId,
    status: RelationshipStatus,
    /// Those of both directions, if it was accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
    grants: Option<Vec<StoredGrant>>,
}

#[derive(Serialize, JsonSchema)]
struct StoredGrant {
    id: GrantId,
    relationship_id: RelationshipId,
    grantor_owner: OwnerId,
    grantee_bot: BotId,
    capability: Capability,
    scope: capability::Scope,
    status: GrantStatus,
    created_at: Timestamp,
    expires_at: Timestamp,
    revoked_at: (),
    room_id: (),
    /// 0 or 1.
    reply_only: u8,
}

impl From<Grant> for StoredGrant {
    fn from(grant: Grant) -> Self {
        let Grant {
            id,
            relationship_id,
            grantor_owner,
            grantee_bot,
            capability,
            scope,
            status,
            created_at,
            expires_at,
            ..
        } = grant;
        let (revoked_at, room_id, reply_only) = ((), (), grant.reply_only.into());
        Self {
            id,
            relationship_id,
            grantor_owner,
            grantee_bot,
            capability,
            scope,
            status,
            created_at,
            expires_at,
            revoked_at,
            room_id,
            reply_only,
        }
    }
}

impl RespondToRequest {
    fn offers(&self) -> Result<Vec<Offer>> {
        let field = "grant_capabilities";
        let offer = |wanted: &Wanted| match wanted {
            Wanted::Name(name) => capabilities::grantable(field, name).map(Offer::usual),
            Wanted::WithTerms(Object(terms)) => terms.offer(field),
        };
        self.grant_capabilities
            .iter()
            .flatten()
            .filter(|_| self.decision == Consent::Accept)
            .map(offer)
            .collect()
    }
}

/// The request `id`, if it waits for the caller.
fn waiting(db: &mut Db, cx: &Scope, id: RelationshipId) -> Result<Relationship> {
    let (request, side) = super::own(db, &cx.caller, id)?;
    if side != request.target() {
        return Err(Code::Forbidden.because("only the owner who was asked can answer a request"));
    }
    if request.status != RelationshipStatus::PendingTarget {
        return Err(Code::InvalidState
            .because(format!("the request is already {}", request.status_for(side.owner))));
    }
    Ok(request)
}

impl Operation for RespondToRequest {
    const SPEC: Spec = Spec::named("respond_friend_request")
        .post("/v1/relationships/{relationship_id}/consent", 200)
        .tool(Effect::Destructive)
        .two_step();
    type Context = Call;
    type Output = Answered;

    fn widens(&self) -> bool {
        self.decision == Consent::Accept
    }

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let id = self.relationship_id;
        let request = cx.read(move |db, cx| {
            let request = waiting(db, cx, id)?;
            RelationshipRow::load(db, cx, &request, request.target_bot)
        });
        let request = request.await?;
        let verb = if self.decision == Consent::Accept { "Accept" } else { "Decline" };
        let summary = Summary::new(format!(
            "{verb} the friend request of {}.",
            request.standing.peer.public.handle
        ));
        summary
            .with(
                "grant_capabilities",
                self.offers()?.iter().map(|offer| offer.capability).collect::<Capabilities>(),
            )?
            .with("request", request)
            .map(Some)
    }

    async fn run(self, cx: &Call) -> Result<Answered> {
        cx.commit(move |tx, cx| {
            let mut request = waiting(tx, cx, self.relationship_id)?;
            let grants = if self.decision == Consent::Accept {
                friendships::activate(tx, &mut request, &self.offers()?, cx.actor)?;
                Some(
                    tx.grants_of(request.id, GrantStatus::Active)?
                        .into_iter()
                        .map(Into::into)
                        .collect(),
                )
            } else {
                friendships::decline(tx, &mut request, cx.actor).map(|()| None)?
            };
            Ok(Answered { relationship_id: request.id, status: request.status, grants })
        })
        .await
    }
}
