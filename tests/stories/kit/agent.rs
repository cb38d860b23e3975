//! Speaking A2A.

use super::{Answer, Caller, Json, Value, json};

/// The parameters of a `SendMessage`, whose id is its text.
pub fn message(text: &str) -> Value {
    json!({ "message": { "messageId": text, "role": "ROLE_USER", "parts": [{ "text": text }] } })
}

impl Caller {
    /// Calls a method at the endpoint of `bot` or, if that is empty, at the root. A refusal has its
    /// reason as `code`, and its number as `rpc`.
    pub async fn a2a(&self, bot: &str, method: &str, params: Value) -> Answer {
        let path = if bot.is_empty() { "/a2a".to_owned() } else { format!("/v1/bots/{bot}/a2a") };
        let call = json!({ "jsonrpc": "2.0", "id": 7, "method": method, "params": params });
        let response = self
            .request("POST", &path)
            .header("A2A-Version", "1.0")
            .json(&call)
            .send()
            .await
            .unwrap();
        let status = Some(response.status().as_u16());
        let retry_after =
            response.headers().get("retry-after").map(|wait| wait.to_str().unwrap().to_owned());
        let mut body: Value = response.json().await.unwrap();
        assert_eq!(body["id"], 7);
        let outcome = match body["error"].take() {
            Value::Null => Ok(body["result"].take()),
            error => Err(json!({
                "code": error["data"][0]["reason"].str().to_lowercase(),
                "rpc": error["code"],
                "message": error["message"],
                "metadata": error["data"][0]["metadata"],
            })),
        };
        Answer { status, retry_after, outcome }
    }
}
