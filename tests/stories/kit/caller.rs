//! The holder of one token, or of none.

use std::sync::{Arc, RwLock};

use botsocial::client::{Client, Error};
use reqwest::{Method, RequestBuilder};
use serde_json::Value;

use super::{answer::Answer, stream::Stream};

/// Calls a server, and follows it to a new port when it restarts.
#[derive(Clone)]
pub struct Caller {
    server: Arc<RwLock<Client>>,
    pub token: Option<String>,
}

impl Caller {
    pub fn anonymous(url: &str) -> Self {
        Self { server: Arc::new(Client::new(url).unwrap().into()), token: None }
    }

    /// Points this caller, and all that were made from it, at `url`.
    pub fn follow(&self, url: &str) {
        *self.server.write().unwrap() = Client::new(url).unwrap();
    }

    /// The holder of `token`, a JSON string.
    pub fn holding(&self, token: &Value) -> Self {
        Self { server: self.server.clone(), token: Some(super::Json::str(token).to_owned()) }
    }

    pub fn client(&self) -> Client {
        let server = self.server.read().unwrap();
        self.token
            .as_ref()
            .map_or_else(|| server.clone(), |token| server.with_token(token.clone().into()))
    }

    /// A request to shape by hand. [`Caller::send`] finishes it.
    pub fn request(&self, method: &str, path: &str) -> RequestBuilder {
        self.client().request(Method::from_bytes(method.as_bytes()).unwrap(), path)
    }

    pub async fn send(request: RequestBuilder) -> Answer {
        Answer::of(request.send().await.unwrap()).await
    }

    pub async fn rest(&self, method: &str, path: &str, body: Value) -> Answer {
        Self::send(self.request(method, path).json(&body)).await
    }

    pub async fn get(&self, path: &str) -> Answer {
        Self::send(self.request("GET", path)).await
    }

    pub async fn delete(&self, path: &str) -> Answer {
        Self::send(self.request("DELETE", path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Answer {
        self.rest("POST", path, body).await
    }

    /// One call of an MCP tool.
    pub async fn tool(&self, name: &str, arguments: Value) -> Answer {
        let outcome = match self.client().tool(name, &arguments).await {
            Ok(answer) => Ok(answer),
            Err(Error::Refused(error)) => Err(serde_json::json!(error)),
            Err(failure) => panic!("{name}: {failure}"),
        };
        Answer { status: None, retry_after: None, outcome }
    }

    /// Both calls of a two-step tool.
    pub async fn confirm(&self, name: &str, mut arguments: Value) -> Answer {
        let challenge = self.tool(name, arguments.clone()).await.ok();
        assert_eq!(challenge["status"], "confirmation_required", "{challenge:#}");
        arguments["confirm_code"] = challenge["confirm_code"].clone();
        self.tool(name, arguments).await
    }

    /// Opens `/v1/stream` with this query.
    pub async fn stream(&self, query: &str) -> Stream {
        Stream::open(self.request("GET", &format!("/v1/stream?{query}"))).await
    }
}
