use std::time::Duration;

use super::pair::{Family, Pair};
use crate::{
    access::{self, Principal},
    ops::prelude::*,
    policy::oauth,
    store::{RefreshChain, Token},
    wire::secret::{self, Secret},
};

/// For this long a refresh may be repeated, as by a client that lost the answer, or whose calls
/// all found the token expired at once.
const GRACE: Duration = Duration::from_secs(30);

/// Exchanges a refresh token for a new pair. One that was spent before ends the connector.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct Refresh {
    client_id: String,
    refresh_token: Secret,
    resource: Option<String>,
}

impl Refresh {
    /// The connector that the token is from, spent or not. One that is revoked has no chain.
    fn connector(&self, db: &mut Db, base_url: &str) -> Result<(Family, RefreshChain, Token)> {
        let refusal = || super::invalid_grant("refresh_token");
        let family = Family::of(&self.refresh_token).ok_or_else(refusal)?;
        let chain = family.chain(db)?.filter(|chain| chain.client_id == self.client_id);
        let chain = chain.ok_or_else(refusal)?;
        let token = db.get(chain.token_id)?;
        if token.suspended {
            return Err(access::suspended());
        }
        let is_here =
            token.audience.as_ref().is_some_and(|own| oauth::is_resource_of(base_url, own));
        if is_here { Ok((family, chain, token)) } else { Err(refusal()) }
    }
}

impl Operation for Refresh {
    const SPEC: Spec = Spec::named("oauth_refresh").by(Door::OAuth, Effect::Local);
    type Context = Visit;
    type Output = Pair;

    async fn run(self, cx: &Visit) -> Result<Pair> {
        super::check_resource(&cx.base_url, self.resource.as_deref())?;
        let presented = secret::fingerprint(self.refresh_token.expose());
        // A guess never reaches the writer.
        let (this, base_url) = (self.clone(), cx.base_url.clone());
        let (_, chain, token) =
            cx.services().store.read(move |db| this.connector(db, &base_url)).await?;
        // A thief who has spent the budget must still be found out.
        if presented == chain.latest {
            cx.platform.changes.spend(&Principal::from(&token), true, cx.now()).await?;
        }

        let (services, base_url) = (cx.platform.services.clone(), cx.base_url.clone());
        let refresh = move |tx: &mut Tx<'_>| {
            let ((family, chain, token), now) = (self.connector(tx, &base_url)?, tx.now());
            if presented == chain.latest {
                family.renew(tx, &services.limits, (token, chain.client_id), &self.refresh_token)
            } else if presented == chain.previous && now.since(chain.renewed_at) < GRACE {
                family.derive(
                    &self.refresh_token,
                    &chain.salt,
                    token.expires_at.unwrap_or(now).since(now),
                )
            } else {
                super::cut_off(tx, &services, Some(token), "refresh_token")
            }
        };
        cx.services().store.commit(refresh).await
    }
}
