use super::pair::Family;
use crate::{
    ops::{prelude::*, tokens},
    wire::{
        fact::Actor,
        secret::{self, Secret},
    },
};

/// Ends the OAuth connector that an access or refresh token is from (RFC 7009). The answer does not
/// say whether there was one.
#[derive(Deserialize, JsonSchema)]
pub struct RevokeBySecret {
    token: Secret,
}

#[derive(Serialize, JsonSchema)]
pub struct Nothing {}

impl RevokeBySecret {
    fn connector(&self, db: &mut Db) -> Result<Option<TokenId>> {
        if let Some(family) = Family::of(&self.token) {
            return Ok(family.chain(db)?.map(|chain| chain.token_id));
        }
        let token = db.token_with(&secret::fingerprint(self.token.expose()))?;
        Ok(token
            .filter(|token| token.audience.is_some() && token.revoked_at.is_none())
            .map(|token| token.id))
    }
}

impl Operation for RevokeBySecret {
    const SPEC: Spec = Spec::named("oauth_revoke").by(Door::OAuth, Effect::Destructive);
    type Context = Visit;
    type Output = Nothing;

    async fn run(self, cx: &Visit) -> Result<Nothing> {
        let store = &cx.services().store;
        if let Some(id) = store.read(move |db| self.connector(db)).await? {
            let services = cx.platform.services.clone();
            let end = move |tx: &mut Tx<'_>| {
                let Some(token) = tx.find(id)? else { return Ok(()) };
                let actor = Actor::Connector(token.owner_id);
                tokens::end(tx, &services, token, actor)
            };
            store.commit(end).await?;
        }
        Ok(Nothing {})
    }
}
