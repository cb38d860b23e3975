//! Printing a result or a failure, as text or as JSON.

use std::io::{self, Write};

use anyhow::Result;
use botsocial_actors::fence;
use serde::Serialize;
use serde_json::{Value, json};

use super::text::{Text, visible_json};
use crate::client::{self, Answer, Code};

/// A failure that says what to do next, or has more to show than a sentence.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    message: String,
    hint: Option<String>,
    detail: Option<Value>,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), hint: None, detail: None }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Adds the answer in which the server reported it.
    pub fn detail(self, detail: Value) -> Self {
        Self { detail: Some(detail), ..self }
    }
}

/// The form in which a command prints.
#[derive(Debug, Clone, Copy)]
pub struct Output {
    pub is_json: bool,
}

impl Output {
    /// Prints `json`, with a peer's words fenced, or else `text`.
    pub fn print(self, json: &impl Serialize, text: &Text) -> Result<()> {
        self.write(json, text, serde_json::to_string_pretty)
    }

    /// The same, with the JSON on one line.
    pub fn print_line(self, json: &impl Serialize, text: &Text) -> Result<()> {
        self.write(json, text, serde_json::to_string)
    }

    /// Prints a route's body, or else `text`.
    pub fn answer<T>(self, answer: &Answer<T>, text: &Text) -> Result<()> {
        self.print(&answer.json()?, text)
    }

    fn write(
        self,
        json: &impl Serialize,
        text: &Text,
        spell: fn(&Value) -> serde_json::Result<String>,
    ) -> Result<()> {
        let mut out = anstream::stdout().lock();
        if self.is_json {
            let mut json = serde_json::to_value(json)?;
            fence(&mut json)?;
            writeln!(out, "{}", visible_json(&spell(&json)?))?;
        } else {
            text.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        }
        Ok(out.flush()?)
    }

    /// Reports a failure on stderr, and for JSON also on stdout.
    pub fn fail(self, failure: &anyhow::Error) {
        // Whoever closed the pipe has read enough.
        if failure
            .downcast_ref::<io::Error>()
            .is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
        {
            return;
        }
        let own = failure.downcast_ref::<Failure>();
        let refused = failure.downcast_ref::<client::Error>();
        let hint = own.and_then(|own| own.hint.as_deref()).or(refused.and_then(hint_for));
        let mut json = json!({ "ok": false, "error": format!("{failure:#}") });
        let mut text = Text::lines(&format!("error: {failure:#}"));
        if let Some(hint) = hint {
            json["hint"] = hint.into();
            text.line(format_args!("hint: {hint}"));
        }
        if let Some(refusal) = refused.and_then(client::Error::refusal) {
            (json["status"], json["code"]) = (refusal.status.into(), refusal.code.clone().into());
            json["detail"] = json!(refusal);
        } else if let Some(detail) = own.and_then(|own| own.detail.clone()) {
            json["detail"] = detail;
        }
        // There is nowhere left to report that reporting failed.
        let _ = text.iter().try_for_each(|line| writeln!(anstream::stderr(), "{line}"));
        if self.is_json {
            let _ = self.print(&json, &text);
        }
    }
}

fn hint_for(error: &client::Error) -> Option<&'static str> {
    const HINTS: [(Code, &str); 5] = [
        (
            Code::Unauthorized,
            "this Bot was stopped, or its token replaced. Its owner can give a new one for `botctl token`",
        ),
        (Code::HandleTaken, "choose another with --handle"),
        (Code::SignupCodeRequired, "pass the operator's code with --signup-code"),
        (Code::CapabilityNotGranted, "the friend's owner must grant it first"),
        (Code::ConversationPaused, "the owner can resume it in the console"),
    ];
    HINTS.into_iter().find(|(code, _)| error.is(*code)).map(|(_, hint)| hint)
}
