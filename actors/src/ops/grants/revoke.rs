use crate::{effects::grants, ops::prelude::*, wire::status::GrantStatus};

/// Takes back one capability. Without `chat.public`, the friend's waiting drafts are dropped.
#[derive(Deserialize, JsonSchema)]
pub struct RevokeGrant {
    grant_id: GrantId,
}

#[derive(Serialize, JsonSchema)]
pub struct RevokedGrant {
    grant_id: GrantId,
    status: GrantStatus,
}

impl Operation for RevokeGrant {
    const SPEC: Spec = Spec::named("revoke_capability").delete("/v1/grants/{grant_id}");
    type Context = Call;
    type Output = RevokedGrant;

    async fn run(self, cx: &Call) -> Result<RevokedGrant> {
        cx.commit(move |tx, cx| {
            let (grant_id, status) = (self.grant_id, GrantStatus::Revoked);
            if grant_id.places().is_some() {
                super::in_room::end(tx, cx, grant_id, None, status)?;
            } else {
                let grant = super::given(tx, cx, grant_id)?;
                super::check_active(&grant)?;
                grants::withdraw(tx, &grant, vec![grant.clone()], status, cx.actor)?;
            }
            Ok(RevokedGrant { grant_id, status })
        })
        .await
    }
}
