use super::request::{Query, Request};
use crate::ops::prelude::*;

/// Says who is behind an OAuth authorization request, for the person to decide on. It allows nothing.
#[derive(Deserialize, JsonSchema)]
pub struct PreviewAuthorization {
    /// The query of `/oauth/authorize`, without its `?`.
    query: Query,
}

#[derive(Serialize, JsonSchema)]
pub struct Applicant {
    /// The client's own word.
    client_name: Option<String>,
    /// The host that published its metadata, if any did.
    client_host: Option<String>,
    /// Where the code would go.
    redirect_host: String,
    /// Whether that is a program on the person's own machine.
    is_local: bool,
    /// Where to send a person who says no.
    deny_url: String,
}

impl Operation for PreviewAuthorization {
    const SPEC: Spec = Spec::named("preview_authorization").post("/v1/oauth/preview", 200);
    type Context = Call;
    type Output = Applicant;

    async fn run(self, cx: &Call) -> Result<Applicant> {
        let Request { client, way_back, .. } = Request::read(cx, &self.query).await?;
        Ok(Applicant {
            client_name: client.metadata.client_name,
            client_host: client.host,
            redirect_host: way_back.host().to_owned(),
            is_local: way_back.is_local(),
            deny_url: way_back.with("error", "access_denied"),
        })
    }
}
