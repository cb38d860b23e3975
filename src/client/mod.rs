//! A small client for both doors.

use reqwest::{Method, RequestBuilder};
use serde::Deserialize;
use serde_json::{Value, json};

/// Why a call did not succeed.
#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    /// The server said no. This is its error object, with `code` and `message`.
    #[error("refused: {0}")]
    Refused(Value),
    /// The server could not be reached, or did not answer in JSON.
    #[error(transparent)]
    Transport(#[from] reqwest::Error),
    /// A tool's answer was not what tools answer.
    #[error("unexpected answer: {0}")]
    Unexpected(#[from] serde_json::Error),
}

/// A server, and perhaps a token for it.
#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    url: String,
    token: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ToolResult {
    content: (ToolText,),
    #[serde(default)]
    is_error: bool,
}

#[derive(Deserialize)]
struct ToolText {
    text: String,
}

impl Client {
    /// A client with no token, which connects directly to the origin `url`.
    pub fn new(url: &str) -> Result<Self, ClientError> {
        // Reading the system's certificates takes time, and fails where it has none.
        let builder = reqwest::Client::builder().no_proxy();
        let http =
            if url.starts_with("https:") { builder } else { builder.tls_certs_only([]) }.build()?;
        Ok(Self { http, url: url.to_owned(), token: None })
    }

    /// The same server, as the holder of `token`.
    pub fn with_token(&self, token: &str) -> Self {
        Self { token: Some(token.to_owned()), ..self.clone() }
    }

    /// A request to `path`, with the token.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}{path}", self.url));
        self.token.iter().fold(request, RequestBuilder::bearer_auth)
    }

    /// Calls a REST route.
    pub async fn rest(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
    ) -> Result<Value, ClientError> {
        let response =
            body.into_iter().fold(self.request(method, path), RequestBuilder::json).send().await?;
        let (status, mut answer) = (response.status(), response.json::<Value>().await?);
        if status.is_success() {
            Ok(answer)
        } else {
            Err(ClientError::Refused(answer["error"].take()))
        }
    }

    /// Posts `body` to a REST route.
    pub async fn post(&self, path: &str, body: &Value) -> Result<Value, ClientError> {
        self.rest(Method::POST, path, Some(body)).await
    }

    /// Calls an MCP tool.
    pub async fn tool(&self, name: &str, arguments: &Value) -> Result<Value, ClientError> {
        let params = json!({ "name": name, "arguments": arguments });
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        let answer = self.post("/mcp", &call).await?;
        let ToolResult { content: (content,), is_error } =
            ToolResult::deserialize(&answer["result"])?;
        let answer = serde_json::from_str(&content.text)?;
        if is_error { Err(ClientError::Refused(answer)) } else { Ok(answer) }
    }
}
