//! Reading answers.

use serde_json::Value;

/// What a route or a tool answered.
#[derive(Debug)]
#[must_use = "say whether it should have succeeded"]
pub struct Answer {
    /// The HTTP status. A tool has none.
    pub status: Option<u16>,
    pub retry_after: Option<String>,
    /// The body of a success, or the error object of a refusal.
    pub outcome: Result<Value, Value>,
}

impl Answer {
    pub async fn of(response: reqwest::Response) -> Self {
        let status = response.status();
        let retry_after =
            response.headers().get("retry-after").map(|wait| wait.to_str().unwrap().to_owned());
        let mut body: Value = response.json().await.expect("every answer is JSON");
        let outcome = if status.is_success() { Ok(body) } else { Err(body["error"].take()) };
        Self { status: Some(status.as_u16()), retry_after, outcome }
    }

    /// The body of what must be a success.
    #[track_caller]
    pub fn ok(self) -> Value {
        self.outcome.unwrap_or_else(|error| panic!("refused: {error:#}"))
    }

    /// The body of what must be a success with this HTTP status.
    #[track_caller]
    pub fn with_status(self, status: u16) -> Value {
        assert_eq!(self.status, Some(status), "{:#?}", self.outcome);
        self.ok()
    }

    /// The error object of what must be a refusal with this code and, by REST, this status.
    #[track_caller]
    pub fn refused(self, status: u16, code: &str) -> Value {
        let error = match self.outcome {
            Ok(body) => panic!("expected {code}, but it succeeded: {body:#}"),
            Err(error) => error,
        };
        assert_eq!(
            (self.status.unwrap_or(status), error["code"].str()),
            (status, code),
            "{error:#}"
        );
        assert!(
            !error["message"].str().contains("not found"),
            "FlyBot would think the tool is missing"
        );
        error
    }
}

/// Reading JSON whose shape a test takes for granted.
pub trait Json {
    fn str(&self) -> &str;
    fn list(&self) -> &[Value];
    /// The value at `pointer` in each item of this array.
    fn each(&self, pointer: &str) -> Vec<Value>;
    /// Asserts that every member of `expected` is here, at any depth. Arrays must match in length.
    fn has(&self, expected: Value);
}

impl Json for Value {
    #[track_caller]
    fn str(&self) -> &str {
        self.as_str().unwrap_or_else(|| panic!("not a string: {self:#}"))
    }

    #[track_caller]
    fn list(&self) -> &[Value] {
        self.as_array().unwrap_or_else(|| panic!("not an array: {self:#}"))
    }

    #[track_caller]
    fn each(&self, pointer: &str) -> Vec<Value> {
        self.list().iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
    }

    #[track_caller]
    fn has(&self, expected: Value) {
        assert!(includes(self, &expected), "expected {expected:#}\nwithin {self:#}");
    }
}

fn includes(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => expected
            .iter()
            .all(|(name, value)| actual.get(name).is_some_and(|found| includes(found, value))),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len()
                && actual.iter().zip(expected).all(|(found, value)| includes(found, value))
        }
        _ => actual == expected,
    }
}

/// The content between the untrusted markers, recovered as clients do: by dropping two lines.
#[track_caller]
pub fn unfence(fenced: &Value) -> Value {
    let lines: Vec<_> = fenced.str().split('\n').collect();
    let [first, inner @ .., last] = &lines[..] else { panic!("not fenced: {fenced}") };
    assert!(first.starts_with("<<<BEGIN_UNTRUSTED_PEER_CONTENT") && first.ends_with(">>>"));
    assert_eq!(*last, "<<<END_UNTRUSTED_PEER_CONTENT>>>");
    serde_json::from_str(&inner.join("\n")).unwrap()
}
