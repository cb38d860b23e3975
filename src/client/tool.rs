//! Calling a tool of `/mcp`, as a connector does.

use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Client, Code, Error, Fields, Refusal, Result, error::accepted};

#[derive(Deserialize)]
struct Reply {
    result: Outcome,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    content: (Block,),
    #[serde(default)]
    is_error: bool,
}

#[derive(Deserialize)]
struct Block {
    text: String,
}

impl Client {
    /// Calls a tool, once. `tools/list` describes its arguments and its answer.
    pub async fn tool(&self, name: &str, arguments: &Value) -> Result<Value> {
        let params = json!({ "name": name, "arguments": arguments });
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        let reply = self.request(Method::POST, "/mcp").json(&call).send().await?;
        // `/mcp` refuses a token in the form of JSON-RPC, whose codes are numbers.
        if reply.status() == StatusCode::UNAUTHORIZED {
            let (code, message) =
                (Code::Unauthorized.to_string(), "the token is not live".to_owned());
            return Err(Error::Refused(Box::new(Refusal {
                status: Some(401),
                code,
                message,
                extra: Fields::new(),
            })));
        }
        let reply = accepted(reply).await?;
        let Reply { result: Outcome { content: (Block { text },), is_error } } =
            serde_json::from_slice(&reply.bytes().await?)?;
        if is_error {
            Err(Error::Refused(serde_json::from_str(&text)?))
        } else {
            Ok(serde_json::from_str(&text)?)
        }
    }
}
