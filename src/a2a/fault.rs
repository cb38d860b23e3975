//! Refusals as JSON-RPC errors.

use a2a::{
    ERROR_INFO_TYPE, JsonRpcError, JsonRpcId, JsonRpcResponse, PROTOCOL_DOMAIN, error_code,
    error_reason,
};
use actix_web::{
    HttpResponse,
    http::header::{HeaderValue, WWW_AUTHENTICATE},
};
use botsocial_actors::{Code, Error, Fields};
use serde_json::{Value, json};

use crate::web;

/// For a refusal that A2A has no code for.
const REFUSED: i32 = -32000;

pub enum Fault {
    /// The request is not one that A2A, as it is spoken here, allows.
    Protocol(i32, &'static str),
    /// The platform refused it.
    Refused(i32, Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let code = match (error.code(), error.status()) {
            (Code::TaskNotFound | Code::BotNotFound, _) => error_code::TASK_NOT_FOUND,
            (Code::TaskNotCancelable, _) => error_code::TASK_NOT_CANCELABLE,
            (Code::InvalidState, _) => error_code::UNSUPPORTED_OPERATION,
            (Code::ConversationNotFound, _) | (_, 400 | 413 | 422) => error_code::INVALID_PARAMS,
            (_, 500) => error_code::INTERNAL_ERROR,
            _ => REFUSED,
        };
        Self::Refused(code, error)
    }
}

impl From<serde_json::Error> for Fault {
    fn from(cause: serde_json::Error) -> Self {
        Error::from(cause).into()
    }
}

impl Fault {
    /// The body could not be read.
    pub fn unreadable(error: Error) -> Self {
        if error.status() == 400 {
            Self::Refused(error_code::PARSE_ERROR, error)
        } else {
            error.into()
        }
    }

    pub fn response(self, id: JsonRpcId) -> HttpResponse {
        let body = |code, message: &str, (domain, reason): (&str, &str), metadata: Fields| {
            let info = json!({ "@type": ERROR_INFO_TYPE, "reason": reason, "domain": domain, "metadata": metadata });
            let error =
                JsonRpcError { code, message: message.to_owned(), data: Some(json!([info])) };
            json!(JsonRpcResponse::error(id, error))
        };
        match self {
            Self::Protocol(code, message) => web::json(
                200,
                body(code, message, (PROTOCOL_DOMAIN, error_reason(code)), Fields::new())
                    .to_string(),
            ),
            Self::Refused(code, error) => {
                let reason = error.code().as_str().to_ascii_uppercase();
                let body =
                    body(code, error.message(), ("bot-social", &reason), particulars(&error));
                let mut response = web::refuse(&error, status(&error), &body);
                if error.code() == Code::Unauthorized {
                    response
                        .headers_mut()
                        .insert(WWW_AUTHENTICATE, HeaderValue::from_static(web::CHALLENGE));
                }
                response
            }
        }
    }
}

/// What concerns the endpoint, the token or the load has its HTTP status. The rest is the method's.
fn status(error: &Error) -> u16 {
    match error.code() {
        Code::Unauthorized
        | Code::OwnerOnly
        | Code::AccountSuspended
        | Code::BotNotFound
        | Code::PayloadTooLarge
        | Code::RateLimited
        | Code::Overloaded => error.status(),
        _ => 200,
    }
}

/// The fields beside its code and message. `ErrorInfo` holds only strings.
fn particulars(error: &Error) -> Fields {
    let Value::Object(fields) = json!(error) else { return Fields::new() };
    let extra = fields.into_iter().filter(|(name, _)| name != "code" && name != "message");
    extra
        .map(|(name, value)| {
            (name, if value.is_string() { value } else { value.to_string().into() })
        })
        .collect()
}
