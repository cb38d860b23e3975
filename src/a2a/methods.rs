//! Each method, as calls of operations.

use a2a::{
    CancelTaskRequest, GetExtendedAgentCardRequest, GetTaskRequest, ListTasksRequest,
    ListTasksResponse, Part, PartContent, Role, SendMessageRequest, SendMessageResponse,
    error_code, methods,
};
use actix_web::HttpRequest;
use botsocial_actors::{
    Code, Door, Error, Fields, Principal, canonical_digest, decode_json, fields,
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{
    card::{self, Friend},
    fault::Fault,
    task::{self, Detail, TaskView},
};
use crate::web::{self, Site};

/// How long a blocking `SendMessage` waits for the reply, in seconds. That may take hours.
const PATIENCE: u32 = 30;

const NO_PUSH: Fault = Fault::Protocol(
    error_code::PUSH_NOTIFICATION_NOT_SUPPORTED,
    "this server sends no A2A notifications; poll GetTask, or have the owner set a webhook",
);

pub struct Call<'a> {
    pub site: &'a Site,
    pub request: &'a HttpRequest,
    pub caller: Principal,
}

fn decode<T: DeserializeOwned>(params: &Fields) -> Result<T, Error> {
    decode_json(params, Code::InvalidRequest)
}

/// In protobuf's JSON, an empty string is a value that was left out.
fn given(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.is_empty())
}

impl Call<'_> {
    pub async fn run(&self, method: &str, params: Option<Value>) -> Result<Value, Fault> {
        let params = fields("params", params.unwrap_or_default())?;
        match method {
            methods::SEND_MESSAGE => self.send(decode(&params)?).await,
            methods::GET_TASK => self.get(decode(&params)?).await,
            methods::LIST_TASKS => self.list(decode(&params)?).await,
            methods::CANCEL_TASK => self.cancel(decode(&params)?).await,
            methods::GET_EXTENDED_AGENT_CARD => self.card(decode(&params)?).await,
            _ if methods::is_streaming(method) => Err(Fault::Protocol(
                error_code::UNSUPPORTED_OPERATION,
                "this server does not stream; poll GetTask",
            )),
            _ if methods::is_valid(method) => Err(NO_PUSH),
            _ => Err(Fault::Protocol(
                error_code::METHOD_NOT_FOUND,
                "method: A2A 1.0 has no such method",
            )),
        }
    }

    async fn invoke<T: DeserializeOwned>(&self, name: &str, input: Value) -> Result<T, Fault> {
        let answer =
            self.site.invoke(self.request, (Door::A2a, name), Some(self.caller), input).await?;
        Ok(serde_json::from_str(&answer)?)
    }

    /// The friend's Bot that is addressed.
    fn friend(&self, tenant: Option<String>) -> Result<Option<String>, Error> {
        match (super::addressed(self.request), given(tenant)) {
            (Some(path), Some(tenant)) if path != tenant => {
                Err(Error::invalid("tenant", "leave it out, since this endpoint names a Bot"))
            }
            (path, tenant) => Ok(path.or(tenant)),
        }
    }

    async fn send(&self, request: SendMessageRequest) -> Result<Value, Fault> {
        let SendMessageRequest { message, configuration, tenant, .. } = request;
        let settings = configuration.as_ref();
        if settings.is_some_and(|settings| settings.task_push_notification_config.is_some()) {
            return Err(NO_PUSH);
        }
        if message.role != Role::User || message.message_id.is_empty() {
            return Err(
                Error::invalid("message", "give it a messageId, and the role ROLE_USER").into()
            );
        }
        let detail = Detail::new(settings.and_then(|settings| settings.history_length), true)?;
        let (friend, answered) = (self.friend(tenant)?, given(message.task_id));
        let (text, structured) = content(message.parts)?;
        let line = json!({
            "friend": friend,
            "conversation_id": given(message.context_id),
            "task_id": answered,
            "text": text,
            "structured": structured,
        "expects_reply": message.metadata.and_then(|mut metadata| metadata.remove("expectsReply")),
            // Two agents of one owner may number their messages alike.
            "idempotency_key": canonical_digest(&(web::bearer(self.request), message.message_id))?,
        });
        let sent: Value = self.invoke("a2a_send", line).await?;

        let is_blocking = settings.and_then(|settings| settings.return_immediately) != Some(true);
        let id = answered.as_deref().or(sent["message"]["message_id"].as_str());
        let read =
            |wait| self.invoke::<TaskView>("a2a_get", json!({ "task_id": id, "wait": wait }));
        // The line is on its way, even if there is no room to wait for the reply.
        let task = match read(if is_blocking { PATIENCE } else { 0 }).await {
            Err(_) if is_blocking => read(0).await,
            task => task,
        };
        Ok(json!(SendMessageResponse::Task(task?.into_task(detail))))
    }

    async fn get(&self, request: GetTaskRequest) -> Result<Value, Fault> {
        let input = json!({ "friend": self.friend(request.tenant)?, "task_id": request.id });
        let detail = Detail::new(request.history_length, true)?;
        Ok(json!(self.invoke::<TaskView>("a2a_get", input).await?.into_task(detail)))
    }

    async fn cancel(&self, request: CancelTaskRequest) -> Result<Value, Fault> {
        let input = json!({ "friend": self.friend(request.tenant)?, "task_id": request.id });
        let detail = Detail::new(None, true)?;
        Ok(json!(self.invoke::<TaskView>("a2a_cancel", input).await?.into_task(detail)))
    }

    async fn list(&self, request: ListTasksRequest) -> Result<Value, Fault> {
        #[derive(Deserialize)]
        struct Tasks {
            tasks: Vec<TaskView>,
            limit: i32,
            total: i32,
            next: Option<String>,
        }

        if request.page_size.is_some_and(|size| !(1..=100).contains(&size)) {
            return Err(Error::invalid("pageSize", "give 1 to 100").into());
        }
        let detail = Detail::new(request.history_length, request.include_artifacts == Some(true))?;
        let status = request.status.filter(|status| *status != a2a::TaskState::Unspecified);
        let state = status.as_ref().and_then(task::state_called);
        let input = json!({
            "friend": self.friend(request.tenant)?,
            "conversation_id": given(request.context_id),
            "state": state,
            "since": request.status_timestamp_after,
            "limit": request.page_size,
            "before": given(request.page_token),
        });
        let mut page: Tasks = self.invoke("a2a_list", input).await?;
        if status.is_some() && state.is_none() {
            page = Tasks { tasks: Vec::new(), total: 0, next: None, ..page };
        }
        Ok(json!(ListTasksResponse {
            tasks: page.tasks.into_iter().map(|task| task.into_task(detail)).collect(),
            next_page_token: page.next.unwrap_or_default(),
            page_size: page.limit,
            total_size: page.total,
        }))
    }

    async fn card(&self, request: GetExtendedAgentCardRequest) -> Result<Value, Fault> {
        #[derive(Deserialize)]
        struct Agents {
            friends: Vec<Friend>,
        }

        let friend = self.friend(request.tenant)?;
        let Agents { friends } = self.invoke("a2a_agents", json!({ "friend": friend })).await?;
        let base = self.site.base_url(self.request);
        Ok(match (friend, &friends[..]) {
            (Some(_), [friend]) => card::of_friend(&base, friend),
            _ => card::of_all(&base, &friends),
        })
    }
}

/// The text of a line, and its structured data.
fn content(parts: Vec<Part>) -> Result<(String, Option<Value>), Fault> {
    let (mut texts, mut data) = (Vec::new(), None);
    for part in parts {
        match part.content {
            PartContent::Text(text) => texts.push(text),
            PartContent::Data(object @ Value::Object(_)) if data.is_none() => data = Some(object),
            _ => {
                let advice = "parts: send text, and at most one data part that is an object";
                return Err(Fault::Protocol(error_code::CONTENT_TYPE_NOT_SUPPORTED, advice));
            }
        }
    }
    if texts.is_empty() {
        return Err(Error::invalid("parts", "add a text part, for the owner to read").into());
    }
    Ok((texts.join("\n"), data))
}
