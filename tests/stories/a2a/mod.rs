//! An agent that speaks only A2A, as somebody's Bot.

mod protocol;
mod tasks;

use crate::kit::*;

impl Person {
    /// Their agent sends `params` to a friend's Bot. Returns the task.
    async fn sends(&self, friend: &Person, params: Value) -> Value {
        self.assistant.a2a(&friend.bot, "SendMessage", params).await.ok()["task"].take()
    }

    /// The task as it is now.
    async fn polls(&self, task: &Value) -> Value {
        self.assistant.a2a("", "GetTask", json!({ "id": task["id"] })).await.ok()
    }

    async fn rules_on(&self, task: &Value, decision: &str) {
        self.decides(&json!({ "approval_id": task["metadata"]["approvalId"] }), decision)
            .await
            .ok();
    }
}

/// The state of a task, without its prefix.
fn state(task: &Value) -> &str {
    task["status"]["state"].str().strip_prefix("TASK_STATE_").unwrap()
}

/// `params` with `name` set in its message.
fn with(mut params: Value, name: &str, value: &Value) -> Value {
    params["message"][name] = value.clone();
    params
}
