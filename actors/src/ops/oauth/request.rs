//! The request with which a client sends a person to the consent page.

use std::{collections::HashMap, sync::Arc};

use url::{Url, form_urlencoded};

use super::client::Client;
use crate::{ops::prelude::*, policy::oauth, wire::input::Text};

/// The query of `/oauth/authorize`, without its `?`.
pub type Query = Text<0, 8_000>;

/// A request that has been checked.
pub struct Request {
    pub client_id: String,
    pub client: Client,
    pub way_back: WayBack,
    pub challenge: String,
}

/// Where the person takes the answer.
pub struct WayBack {
    pub url: Url,
    state: Option<String>,
    issuer: Arc<str>,
}

/// The values of each name in a query. An empty one counts as left out.
struct Parameters(HashMap<String, Vec<String>>);

impl Parameters {
    fn parse(query: &str) -> Self {
        let mut all = HashMap::<_, Vec<_>>::new();
        for (name, value) in form_urlencoded::parse(query.as_bytes()).into_owned() {
            all.entry(name).or_default().extend(Some(value).filter(|value| !value.is_empty()));
        }
        Self(all)
    }

    fn all(&self, name: &str) -> &[String] {
        self.0.get(name).map_or_default(Vec::as_slice)
    }

    fn only(&self, name: &str) -> Result<Option<&str>> {
        match self.all(name) {
            [] => Ok(None),
            [value] => Ok(Some(value)),
            _ => Err(Error::invalid(name, "give it only once")),
        }
    }

    /// The PKCE challenge of a request for a code.
    fn challenge(&self, base_url: &str) -> Result<&str> {
        if self.only("response_type")? != Some("code") {
            return Err(Code::UnsupportedResponseType.because("response_type: give code"));
        }
        self.all("resource")
            .iter()
            .try_for_each(|named| super::check_resource(base_url, Some(named)))?;
        if self.only("code_challenge_method")? != Some("S256") {
            return Err(Error::invalid("code_challenge_method", "give S256"));
        }
        let challenge = self.only("code_challenge")?.filter(|text| oauth::is_challenge(text));
        challenge
            .ok_or_else(|| Error::invalid("code_challenge", "give a SHA-256 digest in base64url"))
    }
}

impl Request {
    /// Checks `query`. Once the way back is known to be the client's, a refusal has it as `return_url`.
    /// Any stranger can be a client, so the person must choose to go there.
    pub async fn read(cx: &Call, query: &Query) -> Result<Self> {
        let parameters = Parameters::parse(query);
        let client_id = parameters.only("client_id")?.unwrap_or_default().to_owned();
        let client = Client::identified_by(cx, &client_id).await?;
        let redirect =
            match (parameters.only("redirect_uri")?, &client.metadata.redirect_uris[..]) {
                // A document can change after the person has seen where it leads.
                (None, [only]) if client.host.is_none() => Some(only.as_str()),
                (asked, known) => asked
                    .filter(|asked| known.iter().any(|uri| oauth::is_same_redirect(uri, asked))),
            };
        let way_back = WayBack {
            url: redirect.and_then(oauth::private_url).ok_or_else(|| {
                Code::InvalidRedirectUri
                    .because("redirect_uri: give one that the client has registered")
            })?,
            state: parameters.only("state")?.map(str::to_owned),
            issuer: cx.base_url.clone(),
        };
        let challenge = parameters.challenge(&cx.base_url).map_err(|refusal| {
            let back = way_back.with("error", refusal.code().as_str());
            refusal.with("return_url", back).with("redirect_host", way_back.host())
        })?;
        Ok(Self { challenge: challenge.to_owned(), client_id, client, way_back })
    }

    /// What its connector is listed as. A name proves nothing, so it comes with a host.
    pub fn label(&self) -> String {
        let Client { metadata, host } = &self.client;
        let host =
            host.as_deref().filter(|_| self.way_back.is_local()).unwrap_or(self.way_back.host());
        // A label is cut at its end, and the end of a host says whose it is.
        let start = host.len().saturating_sub(27);
        let host = if start == 0 { host } else { &format!("…{}", &host[start + 1..]) };
        metadata
            .client_name
            .as_ref()
            .map_or_else(|| host.to_owned(), |name| format!("{name} ({host})"))
    }
}

impl WayBack {
    /// In ASCII, so that no other script can pass for it.
    pub fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }

    pub fn is_local(&self) -> bool {
        oauth::is_this_machine(&self.url)
    }

    /// The URL that carries this answer.
    pub fn with(&self, name: &str, value: &str) -> String {
        let mut url = self.url.clone();
        url.query_pairs_mut()
            .append_pair(name, value)
            .extend_pairs(self.state.iter().map(|state| ("state", state)))
            .append_pair("iss", &self.issuer);
        url.into()
    }
}
