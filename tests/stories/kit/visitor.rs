//! An outside caller of a Bot's own MCP endpoint.

use serde_json::{Value, json};

use super::{Answer, Caller, Person};

pub struct Visitor {
    caller: Caller,
    path: String,
}

impl Visitor {
    pub async fn send(&self, tool: &str, arguments: Value) -> Answer {
        let mut call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": tool } });
        call["params"]["arguments"] = arguments;
        let request = self.caller.request("POST", &self.path).json(&call);
        Caller::send(request.header("accept", "application/json, text/event-stream")).await
    }

    /// The result of a call, which may tell of a refusal.
    pub async fn call(&self, tool: &str, arguments: Value) -> Value {
        self.send(tool, arguments).await.ok()["result"].take()
    }
}

impl Person {
    /// The holder of a new access token for these tools of their first Bot.
    pub async fn admits_visitor(&self, tools: &[&str]) -> Visitor {
        let path = format!("/v1/bots/{}", self.bot);
        let token = json!({ "label": "Website", "tools": tools });
        let token = self.login.post(&format!("{path}/access-tokens"), token).await.ok();
        Visitor { caller: self.login.holding(&token["token"]), path: format!("{path}/mcp") }
    }
}
