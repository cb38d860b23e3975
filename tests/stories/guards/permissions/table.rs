//! Reading the table of permissions, and trying one of its rows.

use super::scene::{Ids, Side};
use crate::{
    guards::{Outcome, insist},
    kit::*,
};

pub const TABLE: &str = include_str!("table.txt");

/// A kind of caller, by its letter in the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Who {
    Nobody = b'-',
    Login = b'L',
    Host = b'H',
    Connector = b'C',
    OneBotHost = b'h',
    OneBotConnector = b'c',
    /// A plain connector for one Bot, which came by OAuth.
    OAuth = b'o',
    Bot = b'B',
}

impl Who {
    pub const ALL: [Self; 8] = [
        Self::Nobody,
        Self::Login,
        Self::Host,
        Self::Connector,
        Self::OneBotHost,
        Self::OneBotConnector,
        Self::OAuth,
        Self::Bot,
    ];

    /// Those that reach one Bot and not its siblings.
    pub const NARROW: [Self; 4] = [Self::OneBotHost, Self::OneBotConnector, Self::OAuth, Self::Bot];
}

#[derive(Clone, Copy)]
pub struct Row {
    /// The whole line.
    pub text: &'static str,
    pub door: &'static str,
    admitted: &'static str,
    pub envelope: Option<&'static str>,
    pub for_strangers: &'static str,
    input: &'static str,
}

pub fn rows() -> impl Iterator<Item = Row> {
    TABLE.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(|text| {
        let columns: Vec<_> = text.split('|').map(str::trim).collect();
        let [door, who, for_strangers, input] = columns[..] else { panic!("{text}") };
        let mut who = who.split(' ');
        let input = if input.is_empty() { "{}" } else { input };
        Row {
            text,
            door,
            admitted: who.next().unwrap(),
            envelope: who.next(),
            for_strangers,
            input,
        }
    })
}

/// A door without its query, and with `{}` for each variable part of its path.
pub fn shape(door: &str) -> String {
    let parts = door.split('?').next().unwrap().split('/');
    let parts = parts.map(|part| if part.starts_with(['$', '{']) { "{}" } else { part });
    parts.collect::<Vec<_>>().join("/")
}

impl Row {
    /// Whether its door is a tool at `/mcp`. A route has a space, and a method of A2A a capital.
    fn is_tool(&self) -> bool {
        self.door.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
    }

    /// Whether there is a point in trying it as `who`. A client sends its OAuth token to no public route.
    pub fn concerns(&self, who: Who) -> bool {
        who != Who::OAuth || !matches!(self.admitted, "*" | "S")
    }

    pub fn admits(&self, who: Who) -> bool {
        if who == Who::OAuth {
            return self.is_tool() && self.admits(Who::OneBotConnector);
        }
        self.admitted == "*" || self.admitted.as_bytes().contains(&(who as u8))
    }

    pub fn only_reads(&self) -> bool {
        ["GET ", "list_", "get_", "whoami", "custody_status", "Get", "List"]
            .iter()
            .any(|start| self.door.starts_with(start))
    }

    /// The error code for a caller that is not admitted.
    pub fn refusal(&self, who: Who) -> &'static str {
        match who {
            _ if self.admitted == "S" => "server_not_listed",
            Who::Nobody => "unauthorized",
            Who::OAuth if !self.is_tool() => "unauthorized",
            Who::Login => "bot_only",
            Who::Bot if self.door.ends_with("/lead") => "forbidden",
            Who::Bot => "owner_only",
            _ if !self.admits(Who::Host) => "connector_token_rest_forbidden",
            _ if !self.admits(Who::OneBotHost) => "forbidden",
            _ => "owner_must_decide",
        }
    }

    /// The call with these ids.
    pub fn with(&self, ids: &Ids) -> Attempt {
        let fill = |template: &str| {
            ids.iter().fold(template.to_owned(), |text, (name, value)| text.replace(name, value))
        };
        let (door, input) = (fill(self.door), fill(self.input));
        assert!(!door.contains('$') && !input.contains('$'), "nothing makes part of {}", self.text);
        Attempt { door, input: serde_json::from_str(&input).unwrap(), envelope: self.envelope }
    }
}

/// A call that is ready to be made.
pub struct Attempt {
    pub door: String,
    pub input: Value,
    envelope: Option<&'static str>,
}

impl Attempt {
    /// Makes the call, and confirms it if it must be.
    pub async fn carry_out(&self, side: &Side<'_>, who: Who) -> Outcome {
        if self.door.starts_with(char::is_uppercase) || matches!(who, Who::Nobody | Who::Bot) {
            return self.begin(side, who).await;
        }
        insist(side.holder(who), &self.door, self.input.clone()).await
    }

    /// Makes one call. To be handed a confirm code is a success.
    pub async fn begin(&self, side: &Side<'_>, who: Who) -> Outcome {
        let caller = side.holder(who);
        let Some((method, path)) = self.door.split_once(' ') else {
            if self.door.starts_with(char::is_uppercase) {
                return caller.a2a("", &self.door, self.input.clone()).await.outcome;
            }
            return self.call_tool(caller, who).await;
        };
        if method == "FORM" {
            return form(caller, path, &self.input).await.outcome;
        }
        let request = match (method, self.envelope.filter(|_| who == Who::Bot)) {
            ("GET" | "DELETE", _) => caller.request(method, path),
            (_, Some(kind)) => caller.request(method, path).json(&side.sign(kind, &self.input)),
            (_, None) => caller.request(method, path).json(&self.input),
        };
        let response = request.send().await.unwrap();
        if response.headers()["content-type"] == "text/event-stream" {
            return Ok(Value::Null);
        }
        let is_success = response.status().is_success();
        let mut body: Value = response.json().await.unwrap();
        if is_success { Ok(body) } else { Err(body["error"].take()) }
    }

    async fn call_tool(&self, caller: &Caller, who: Who) -> Outcome {
        if !matches!(who, Who::Nobody | Who::Bot) {
            return caller.tool(&self.door, self.input.clone()).await.outcome;
        }
        // These two are turned away in front of the tools, with a status and no code of ours.
        let params = json!({ "name": self.door, "arguments": self.input });
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        let answer = caller.post("/mcp", call).await;
        match answer.status {
            Some(401) => Err(json!({ "code": "unauthorized" })),
            Some(403) => Err(json!({ "code": "owner_only" })),
            _ => answer.outcome,
        }
    }
}
