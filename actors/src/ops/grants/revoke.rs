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
            let (grant, status) = (super::given(tx, cx, self.grant_id)?, GrantStatus::Revoked);
            super::check_active(&grant)?;
            grants::withdraw(tx, &grant, vec![grant.clone()], status, cx.actor)?;
            Ok(RevokedGrant { grant_id: grant.id, status })
        })
        .await
    }
}
