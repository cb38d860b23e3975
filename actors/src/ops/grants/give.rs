use super::Terms;
use crate::{
    effects::{
        friendships,
        grants::{self, Extent},
    },
    ops::{friends, prelude::*},
    policy::capabilities::Offer,
    store::{Party, Relationship},
    wire::{
        capability::Capability,
        event::Event,
        input::Days,
        json::Fields,
        status::{GrantStatus, RelationshipStatus},
    },
};

/// Lets a friend's Bot do one thing more, or renews a grant. Use it only when the owner asks. It
/// takes a confirm code. Granting `chat.public` lets the friend write first.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct GrantCapability {
    relationship_id: RelationshipId,
    /// `chat.public`, `profile.read`, `calendar.freebusy.read` or `calendar.book`.
    capability: String,
    /// Only for free/busy. `{"window_days": 14, "hours": "09:00-18:00"}` by default.
    scope: Option<Fields>,
    /// 90 by default, and at most 3,650.
    expires_in_days: Option<Days>,
}

#[derive(Serialize, JsonSchema)]
pub struct Given {
    grant_id: Option<GrantId>,
    capability: Capability,
    grantee_bot: BotId,
    status: GrantStatus,
}

impl GrantCapability {
    /// The friendship, the friend, and what it would get.
    fn resolve(&self, db: &mut Db, cx: &Scope) -> Result<(Relationship, Party, Offer)> {
        let (friendship, side) = friends::own(db, &cx.caller, self.relationship_id)?;
        if friendship.status != RelationshipStatus::Active {
            return Err(Code::InvalidState.because("these two Bots are not friends"));
        }
        let Self { capability, scope, expires_in_days, .. } = self.clone();
        let offer = Terms { capability, scope, expires_in_days }.offer("capability")?;
        friendships::check_both_live(db, &friendship)?;
        let friend = friendship.other(side.bot);
        Ok((friendship, friend, offer))
    }
}

impl Operation for GrantCapability {
    const SPEC: Spec = Spec::named("grant_capability")
        .post("/v1/relationships/{relationship_id}/grants", 201)
        .tool(Effect::Outward)
        .two_step()
        .widens();
    type Context = Call;
    type Output = Given;

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let this = self.clone();
        let summary = cx.read(move |db, cx| {
            let (_, friend, offer) = this.resolve(db, cx)?;
            let action = format!("Grant {} to {}.", offer.capability, db.get(friend.bot)?.handle);
            Summary::new(action)
                .with("expires_at", offer.expiry(cx.now))?
                .with("scope", offer.scope)
        });
        Ok(summary.await?.for_models(cx))
    }

    async fn run(self, cx: &Call) -> Result<Given> {
        cx.commit(move |tx, cx| {
            let (friendship, friend, offer) = self.resolve(tx, cx)?;
            let (capability, grantee_bot, granted_bot) =
                (offer.capability, friend.bot, friendship.other(friend.bot).bot);
            let grant_id =
                grants::give(tx, &friendship, grantee_bot, &[offer], Extent::Full, cx.actor)?.pop();
            let (relationship_id, status) = (friendship.id, "granted");
            tx.emit(
                friend,
                &Event::GrantChanged {
                    relationship_id,
                    capability: Some(capability),
                    status,
                    granted_bot,
                    grantee_bot,
                },
            )?;
            Ok(Given { grant_id, capability, grantee_bot, status: GrantStatus::Active })
        })
        .await
    }
}
