//! What no caller may do, and what no other owner may see.

mod canary;
pub mod errands;
pub mod outside;
mod permissions;
mod races;

use crate::kit::*;

/// The body of a success, or the error object of a refusal.
type Outcome = Result<Value, Value>;

/// Calls a tool and, if it asks for a confirm code, sends the code back.
async fn insist(caller: &Caller, tool: &str, mut arguments: Value) -> Outcome {
    let first = caller.tool(tool, arguments.clone()).await.outcome?;
    if first["status"] != "confirmation_required" {
        return Ok(first);
    }
    arguments["confirm_code"] = first["confirm_code"].clone();
    caller.tool(tool, arguments).await.outcome
}

/// The holder of a new connector token of `owner`.
async fn connector(owner: &Person, settings: Value) -> Caller {
    owner.login.holding(&owner.login.post("/v1/connector-tokens", settings).await.ok()["token"])
}

/// The holder of a new Bot token for the first Bot of `owner`.
async fn bot_token(owner: &Person) -> Caller {
    let path = format!("/v1/bots/{}/token", owner.bot);
    owner.login.holding(&owner.login.post(&path, json!({})).await.ok()["bot_token"])
}

/// Every record of an owner's export.
pub async fn export(owner: &Person) -> Vec<Value> {
    let (mut records, mut path) = (Vec::new(), "/v1/me/export".to_owned());
    loop {
        let page = owner.login.get(&path).await.ok();
        records.extend_from_slice(page["records"].list());
        let Some(cursor) = page["next_cursor"].as_str() else {
            assert!(page["next_cursor"].is_null());
            return records;
        };
        path = format!("/v1/me/export?cursor={cursor}");
    }
}
