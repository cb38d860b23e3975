//! Who a client says that it is.
//!
//! Nothing is stored for it. Its id is either the URL of its metadata or, after a registration, the
//! metadata itself. Anyone may register anything, so a row would prove no more, and could fill the disk.

use base64::Engine;
use reqwest::{Request, StatusCode, header};
use url::Url;

use crate::{
    egress,
    ops::prelude::*,
    policy::oauth,
    wire::{json, key::BASE64URL, name},
};

/// Begins the id of a client that has registered.
const REGISTERED: &str = "client_";

const LONGEST_ID: usize = 2_000;

const LARGEST_DOCUMENT: usize = 16 * 1024;

/// What matters here of a client's metadata.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Metadata {
    /// Its own word for itself. Cut to 30 characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_name: Option<String>,
    /// Those that are neither HTTPS nor on loopback are left out.
    pub redirect_uris: Vec<String>,
}

/// The metadata at a URL.
#[derive(Deserialize)]
struct Document {
    client_id: String,
    token_endpoint_auth_method: Option<String>,
    #[serde(default)]
    token_endpoint_auth_methods_supported: Vec<String>,
    #[serde(flatten)]
    metadata: Metadata,
}

pub struct Client {
    pub metadata: Metadata,
    /// The host that published the metadata.
    pub host: Option<String>,
}

impl Metadata {
    /// The part of it that is safe to use.
    pub fn accepted(mut self) -> Result<Self> {
        // It stands beside a host, which brackets or a change of direction could disguise.
        let is_plain = |c: char| c.is_alphanumeric() || ".-_'+&".contains(c);
        let plain = self.client_name.map(|name| name.replace(|c| !is_plain(c), " "));
        self.client_name = plain.and_then(|name| name::one_line(&name, 30));
        self.redirect_uris.retain(|uri| oauth::private_url(uri).is_some());
        if self.redirect_uris.is_empty() {
            return Err(Code::InvalidRedirectUri.because(
                "redirect_uris: give one that is https, or http on loopback, with no fragment or password",
            ));
        }
        Ok(self)
    }

    /// The id of the client that registers this.
    pub fn id(&self) -> Result<String> {
        let id = format!("{REGISTERED}{}", BASE64URL.encode(serde_json::to_vec(self)?));
        if id.len() > LONGEST_ID {
            return Err(
                Code::InvalidClientMetadata.because("redirect_uris: give fewer or shorter ones")
            );
        }
        Ok(id)
    }
}

impl Client {
    pub async fn identified_by(cx: &Call, id: &str) -> Result<Self> {
        if id.len() > LONGEST_ID {
            return Err(unknown());
        }
        let (metadata, host) = if let Some(packed) = id.strip_prefix(REGISTERED) {
            let json = BASE64URL.decode(packed).map_err(|_| unknown())?;
            (serde_json::from_slice::<Metadata>(&json).map_err(|_| unknown())?, None)
        } else {
            // A URL that parsing would change, such as one with `..`, could pass for another.
            let url = oauth::private_url(id).filter(|url| url.as_str() == id && url.path() != "/");
            let url = url.ok_or_else(unknown)?;
            let host = url.host_str().map(str::to_owned);
            (fetch(cx, url).await?, host)
        };
        Ok(Self { metadata: metadata.accepted()?, host })
    }
}

fn unknown() -> Error {
    Code::InvalidClient.because(
        "client_id: give the id from a registration, or the https URL of a metadata document",
    )
}

fn unusable(cause: impl std::fmt::Display) -> Error {
    Code::InvalidClient.because(format!("client_id: its metadata document is no use: {cause}"))
}

async fn fetch(cx: &Call, url: Url) -> Result<Metadata> {
    let _ticket = cx.services().client_reads.admit(cx.caller.owner)?;
    let mut request = Request::new(reqwest::Method::GET, url.clone());
    request
        .headers_mut()
        .insert(header::ACCEPT, header::HeaderValue::from_static("application/json"));
    let answer = cx.services().egress.exchange(request, async |response| {
        Ok((response.status(), egress::body_within(response, LARGEST_DOCUMENT).await?))
    });
    let (status, body) = answer.await.map_err(unusable)?;
    if status != StatusCode::OK {
        return Err(unusable(format_args!("its server answered {status}")));
    }
    // A parser's message would quote the document.
    let document = json::parse(&body).ok().and_then(|value| Document::deserialize(value).ok());
    let document =
        document.ok_or_else(|| unusable("it must be JSON with client_id and redirect_uris"))?;
    if document.client_id != url.as_str() {
        return Err(unusable("its client_id is not its own URL"));
    }
    let is_public = document.token_endpoint_auth_method.is_none_or(|method| method == "none")
        || document.token_endpoint_auth_methods_supported.iter().any(|method| method == "none");
    if !is_public {
        return Err(unusable("this server takes only the token_endpoint_auth_method none"));
    }
    Ok(document.metadata)
}
