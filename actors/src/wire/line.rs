//! A line of chat, and what the outbound screen has to say about it.

use std::collections::BTreeMap;

use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    error::{Code, Result},
    file::FileRef,
    id::MessageId,
    input::Text,
    json::Fields,
    name::Handle,
    words,
};

/// The text of a line.
pub type LineText = Text<1, 4000>;

/// The most compact JSON that a line or an intent may carry beside its text.
const MAX_STRUCTURED_BYTES: usize = 32_768;

/// What a Bot says.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema, AsExpression, FromSqlRow)]
#[diesel(sql_type = sql_types::Text)]
pub struct Payload {
    /// The sender's own label. The peer never sees it.
    pub kind: String,
    /// The words.
    pub text: String,
    /// Data for the peer's Bot to act on.
    pub structured: Option<Fields>,
    /// Whether the sender waits for an answer.
    pub expects_reply: bool,
    /// The files that go with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<FileRef>,
    /// The peer's lines that it answers, if its sender said which, as one does by A2A.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answers: Option<Vec<MessageId>>,
}

impl Payload {
    /// A payload within the size limits. Unless told otherwise, it expects a reply.
    pub fn new(
        text: LineText,
        structured: Option<Fields>,
        expects_reply: Option<bool>,
    ) -> Result<Self> {
        if let Some(structured) = &structured {
            check_size("structured", structured)?;
        }
        Ok(Self {
            kind: if structured.is_some() { "structured" } else { "text" }.to_owned(),
            text: text.into(),
            structured,
            expects_reply: expects_reply.unwrap_or(true),
            attachments: Vec::new(),
            answers: None,
        })
    }
}

/// Refuses structured data in `field` that is too large to go with a line.
pub fn check_size(field: &str, structured: &impl Serialize) -> Result<()> {
    let size = serde_json::to_vec(structured)?.len();
    if size > MAX_STRUCTURED_BYTES {
        let advice = format!("{field}: send at most {MAX_STRUCTURED_BYTES} bytes of compact JSON");
        let refusal = Code::StructuredTooLarge.because(advice);
        return Err(refusal.with("size_bytes", size).with("limit_bytes", MAX_STRUCTURED_BYTES));
    }
    Ok(())
}

/// What a sender's host says about a line. The text itself can never set these.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[derive(AsExpression, FromSqlRow)]
#[diesel(sql_type = sql_types::Text)]
pub struct Marks {
    /// A login or host attests that the owner typed the line.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub typed_by_owner: bool,
    /// The Bots that the line addresses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mentions: Vec<Handle>,
}

words! {
    /// A kind of sensitive content.
    Category {
        /// A Chinese resident identity number.
        NationalId = "pii.national_id",
        /// A payment card number.
        BankCard = "pii.bank_card",
        /// A Chinese passport number.
        Passport = "pii.passport",
        /// A US Social Security number.
        Ssn = "pii.ssn",
        /// An international bank account number.
        Iban = "pii.iban",
        /// A private key in PEM form.
        PrivateKey = "secret.private_key",
        /// An API key or token.
        ApiKey = "secret.api_key",
        /// A password with its label.
        Password = "secret.password",
        /// A phone number.
        Phone = "pii.phone",
        /// An email address.
        Email = "pii.email",
        /// An amount of money.
        Money = "money",
        /// A term that the owner marked as sensitive.
        SensitiveTerm = "owner.sensitive_term",
        /// The title or location of an entry in the owner's calendar.
        CalendarDetails = "calendar.details",
        /// A passage of one of the owner's L1 memories.
        PrivateMemory = "memory.private",
        /// A passage of an L0 or L3 memory, or a value that made one L0.
        SealedMemory = "memory.sealed",
    }
}

words! {
    /// Why a line waits for its owner, strongest first.
    HoldReason {
        /// The screen flagged something in it.
        Risk = "risk",
        /// It carries a file, which the screen does not read.
        Attachment = "attachment",
        /// It reads like an attempt to instruct the peer's model.
        Policy = "policy",
        /// Nothing was found; every line waits unless auto-approve is on.
        BlanketOutbound = "blanket_outbound",
        /// Nothing was found; every line for a room waits unless auto-approve is on for rooms.
        RoomAutoSendOff = "face_room_auto_send_off",
    }
}

/// What the screen found in a text that may leave. The matched words are never kept.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[derive(AsExpression, FromSqlRow)]
#[diesel(sql_type = sql_types::Text)]
pub struct Findings {
    /// Each flagged category once, in the order of [`Category`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flagged: Vec<Category>,
    /// Whether it reads like an attempt to instruct a model.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub injection: bool,
    /// Whether files go with it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_files: bool,
    /// Where in the text each flagged category is.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub spans: BTreeMap<Category, Vec<Span>>,
    /// Where in the text it reads like one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub injection_spans: Vec<Span>,
}

/// A stretch of a text as it was written, in UTF-16 code units, as JavaScript counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Span {
    /// The first unit.
    pub start: usize,
    /// The unit after the last.
    pub end: usize,
}

/// A finding, as a card shows it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Flag {
    /// What was found.
    pub category: Category,
    /// Always `approve`: the owner may let it out.
    pub action: String,
    /// A short name for people.
    pub label: String,
    /// Its first places in the drafted text. Empty if it lies only in other fields.
    #[serde(default)]
    pub spans: Vec<Span>,
}

/// What the recipient should know about a line's safety.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
pub struct Security {
    /// The text reads like an attempt to instruct a model.
    pub injection_suspected: bool,
}

/// How far a chat has come.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
pub struct Turn {
    /// Lines delivered, in both directions.
    pub count: i64,
    /// Always null: chats have no turn limit.
    pub max: (),
}

impl From<i64> for Turn {
    fn from(count: i64) -> Self {
        Self { count, max: () }
    }
}
