use super::pair::{Family, Pair};
use crate::{
    ops::{prelude::*, tokens::create::NewConnector},
    policy::oauth,
    store::{AuthorizationCode, Token},
    wire::{
        fact::Actor,
        secret::{self, Secret},
    },
};

/// Exchanges an authorization code for a connector. A second use of the code ends that connector.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct RedeemCode {
    client_id: String,
    code: Secret,
    code_verifier: Secret,
    redirect_uri: Option<String>,
    resource: Option<String>,
}

impl RedeemCode {
    /// The code, if it is live and this is the request that it was made for.
    fn code(&self, db: &mut Db, base_url: &str, now: Timestamp) -> Result<AuthorizationCode> {
        let is_meant = |code: &AuthorizationCode| {
            let is_same = |uri: &str| {
                oauth::private_url(uri).is_some_and(|url| url.as_str() == code.redirect_uri)
            };
            now < code.due_at
                && code.client_id == self.client_id
                && self.redirect_uri.as_deref().is_none_or(is_same)
                && oauth::is_resource_of(base_url, &code.audience)
                && oauth::verifies(self.code_verifier.expose(), &code.challenge)
        };
        let code = db.authorization_code(&secret::fingerprint(self.code.expose()))?;
        code.filter(is_meant).ok_or_else(|| super::invalid_grant("code"))
    }
}

impl Operation for RedeemCode {
    const SPEC: Spec = Spec::named("oauth_redeem").by(Door::OAuth, Effect::Local);
    type Context = Visit;
    type Output = Pair;

    async fn run(self, cx: &Visit) -> Result<Pair> {
        super::check_resource(&cx.base_url, self.resource.as_deref())?;
        // A guess never reaches the writer.
        let (this, base_url, now) = (self.clone(), cx.base_url.clone(), cx.now());
        cx.services().store.read(move |db| this.code(db, &base_url, now)).await?;

        let (services, base_url) = (cx.platform.services.clone(), cx.base_url.clone());
        let redeem = move |tx: &mut Tx<'_>| {
            let now = tx.now();
            let code = self.code(tx, &base_url, now)?;
            if let Some(first) = code.token_id {
                let first = tx.find(first)?;
                return super::cut_off(tx, &services, first, "code");
            }
            // The person may have ended a login that was not theirs.
            if !tx.is_token_live(code.login_id)? {
                return Err(super::invalid_grant("code"));
            }
            let connector =
                NewConnector::new(Some(&code.label), false, Some(code.bot_id), Some(code.login_id));
            let (id, _) =
                connector.mint(tx, &services.limits, code.owner_id, Actor::Owner(code.owner_id))?;
            tx.save_authorization_code(&AuthorizationCode { token_id: Some(id), ..code.clone() })?;
            let token = Token { audience: Some(code.audience), ..tx.get(id)? };
            Family::random().renew(tx, &services.limits, (token, code.client_id), &self.code)
        };
        cx.services().store.commit(redeem).await
    }
}
