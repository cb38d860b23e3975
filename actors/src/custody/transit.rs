//! Wrapping the master key with the transit engine of Vault or OpenBao.

use std::{error::Error, time::Duration};

use base64::{Engine, engine::general_purpose::STANDARD};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::MasterKeyError;
use crate::wire::secret::Secret;

/// How all that the engine encrypts begins.
pub(super) const PREFIX: &str = "vault:";

const PATIENCE: Duration = Duration::from_secs(15);

/// One key of a transit engine.
#[derive(Debug, Clone)]
pub struct Transit {
    /// Where the engine is mounted, such as `https://vault.example.com:8200/v1/transit`.
    pub url: Url,
    /// The key's name.
    pub key: String,
    /// A token that may encrypt and decrypt with it.
    pub token: Secret,
}

#[derive(Default, Deserialize)]
struct Answer {
    data: Option<Text>,
    #[serde(default)]
    errors: Vec<String>,
}

#[derive(Deserialize)]
struct Text {
    #[serde(alias = "plaintext")]
    ciphertext: String,
}

impl Transit {
    /// It also unwraps the result, since a token that may only encrypt would lock the data away.
    pub(super) async fn wrap(&self, key: &[u8]) -> Result<String, MasterKeyError> {
        let wrapped = self.call("encrypt", json!({ "plaintext": STANDARD.encode(key) })).await?;
        if !wrapped.starts_with(PREFIX) || self.unwrap(&wrapped).await? != key {
            return Err(MasterKeyError::Transit("it did not give back the same key".to_owned()));
        }
        Ok(wrapped)
    }

    pub(super) async fn unwrap(&self, wrapped: &str) -> Result<Vec<u8>, MasterKeyError> {
        let key = self.call("decrypt", json!({ "ciphertext": wrapped })).await?;
        STANDARD.decode(key).map_err(|_| MasterKeyError::Malformed)
    }

    async fn call(&self, verb: &str, body: Value) -> Result<String, MasterKeyError> {
        let mut url = self.url.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend([verb, &self.key]);
        }
        let failed = |cause: &str| MasterKeyError::Transit(format!("{url}: {cause}"));
        let (status, answer) = self.post(url.clone(), &body).await.map_err(|cause| {
            let root = std::iter::successors(Some(&cause as &dyn Error), |cause| (*cause).source());
            failed(&root.last().map_or_default(ToString::to_string))
        })?;
        let reasons = answer.errors.join(" ").split_whitespace().collect::<Vec<_>>().join(" ");
        answer
            .data
            .map(|text| text.ciphertext)
            .ok_or_else(|| failed(&format!("{status}: {reasons}")))
    }

    /// It follows no redirect, which would take the token along.
    async fn post(&self, url: Url, body: &Value) -> reqwest::Result<(reqwest::StatusCode, Answer)> {
        let client = reqwest::Client::builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .timeout(PATIENCE)
            .build()?;
        let request = client.post(url).header("X-Vault-Token", self.token.expose()).json(body);
        let response = request.send().await?;
        let (status, body) = (response.status(), response.bytes().await?);
        // Something other than Vault may have answered, and then its status says the most.
        Ok((status, serde_json::from_slice(&body).unwrap_or_default()))
    }
}
