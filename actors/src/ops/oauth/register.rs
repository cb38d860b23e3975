use super::client::Metadata;
use crate::ops::prelude::*;

/// Gives a client its id (RFC 7591). Every client is public, whatever it asks for.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct RegisterClient(Metadata);

#[derive(Serialize, JsonSchema)]
pub struct Registration {
    client_id: String,
    #[serde(flatten)]
    metadata: Metadata,
    token_endpoint_auth_method: &'static str,
    grant_types: [&'static str; 2],
    response_types: [&'static str; 1],
}

impl Operation for RegisterClient {
    const SPEC: Spec = Spec::named("oauth_register").by(Door::OAuth, Effect::Reads);
    type Context = Visit;
    type Output = Registration;

    async fn run(self, _: &Visit) -> Result<Registration> {
        let metadata = self.0.accepted()?;
        Ok(Registration {
            client_id: metadata.id()?,
            metadata,
            token_endpoint_auth_method: "none",
            grant_types: ["authorization_code", "refresh_token"],
            response_types: ["code"],
        })
    }
}
