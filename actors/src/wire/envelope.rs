//! The signed envelope in which a Bot writes.

use base64::Engine;
use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};
use ed25519_dalek::{Signature, Signer};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    canonical,
    error::{Code, Error, Result},
    id::{BotId, ConversationId, EventId},
    input::Object,
    json,
    key::{self, ALGORITHM, BASE64URL, PublicKey},
    name::{BotRef, Handle},
    time::Timestamp,
    words,
};

/// The value of `v`.
pub const VERSION: &str = "botsocial/1.0";

words! {
    /// What an envelope asks for. Each route takes one type.
    EnvelopeType {
        /// Ask for a friendship.
        RelationshipRequest = "relationship.request",
        /// Ask a friend for a capability.
        GrantRequest = "grant.request",
        /// Publish an invite.
        InviteCreate = "invite.create",
        /// Join an invite.
        InviteJoin = "invite.join",
        /// Open a chat.
        ConversationCreate = "conversation.create",
        /// Draft a line.
        MessageDraft = "message.draft",
        /// Close a chat.
        ConversationClose = "conversation.close",
        /// Ask to do something in the owner's name.
        ActionDraft = "action.draft",
        /// Ask when the owner or a friend is busy.
        FreeBusyQuery = "calendar.freebusy.query",
    }
}

/// The known members of an envelope, apart from its payload, exactly as they were signed.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema, AsExpression, FromSqlRow)]
#[diesel(sql_type = sql_types::Text)]
pub struct Header {
    /// Always `botsocial/1.0`.
    pub v: String,
    /// What it asks for.
    #[serde(rename = "type")]
    pub kind: EnvelopeType,
    /// The sender's name for it: at most 128 ASCII characters, with no space.
    pub id: String,
    /// When it was signed: within five minutes of the server's clock.
    pub ts: String,
    /// Used once by this Bot: at most 128 ASCII characters, with no space.
    pub nonce: String,
    /// The id of the Bot that signed.
    #[serde(default)]
    pub from: String,
    /// The Bot that it is meant for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// The chat that it is meant for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conversation_id: Option<String>,
    /// The SHA-256 of the payload's canonical JSON, in lowercase hex.
    #[serde(default)]
    pub payload_sha256: String,
    /// The signature over the canonical JSON of every member but `sig` and `payload`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sig: Option<Object<Sig>>,
}

/// A signature, and the key that made it.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Sig {
    /// Always `Ed25519`.
    pub alg: String,
    /// The id under which the key is registered.
    pub kid: Option<String>,
    /// 64 bytes in base64url.
    pub value: String,
}

impl Header {
    /// Signs `payload` as the Bot `from`.
    pub fn sign(
        kind: EnvelopeType,
        from: BotId,
        conversation: Option<ConversationId>,
        payload: &impl Serialize,
        (kid, signer): (&str, &impl Signer<Signature>),
        now: Timestamp,
    ) -> Result<Self> {
        let mut header = Self {
            v: VERSION.to_owned(),
            kind,
            id: EventId::new(now).to_string(),
            ts: now.to_string(),
            nonce: BASE64URL.encode(rand::random::<[u8; 12]>()),
            from: from.to_string(),
            to: None,
            conversation_id: conversation.map(|id| id.to_string()),
            payload_sha256: canonical::digest(payload)?,
            sig: None,
        };
        let value = key::sign(signer, &header)?;
        let sig = Sig { alg: ALGORITHM.to_owned(), kid: Some(kid.to_owned()), value };
        header.sig = Some(Object(sig));
        Ok(header)
    }

    /// The signature, which every verified envelope has.
    pub fn signature(&self) -> Option<&Sig> {
        self.sig.as_ref().map(|sig| &sig.0)
    }

    /// The id of the key that signed.
    pub fn kid(&self) -> Option<&str> {
        self.signature()?.kid.as_deref()
    }

    /// When it was signed. Header fields reach the peer, so a time with a comment is no time.
    pub fn signed_at(&self) -> Option<Timestamp> {
        self.ts.parse().ok().filter(|_| self.ts.len() <= 40 && !self.ts.contains('['))
    }

    /// Refuses an envelope that was signed for a chat other than `chat`.
    pub fn check_chat(&self, chat: Option<ConversationId>) -> Result<()> {
        match self.conversation_id.as_deref().map(ConversationId::parse) {
            Some(named) if named.is_none() || named != chat => Err(malformed(
                "conversation_id: it must be that of the chat that is addressed, or be left out",
            )),
            _ => Ok(()),
        }
    }

    /// Refuses an envelope that was signed for a Bot other than this one.
    pub fn check_recipient(&self, id: BotId, handle: &Handle) -> Result<()> {
        match self.to.as_deref().map(BotRef::from) {
            Some(named) if !named.names(id, handle) => {
                Err(malformed("to: it must name the Bot that is addressed, or be left out"))
            }
            _ => Ok(()),
        }
    }
}

/// A well-formed envelope whose signature has yet to be checked.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Unverified {
    /// What it claims.
    pub header: Header,
    signed_bytes: Vec<u8>,
    payload_sha256: String,
}

impl Unverified {
    /// Splits a body into an envelope of the type `expected` and its payload.
    pub fn parse(body: &[u8], expected: EnvelopeType) -> Result<(Self, Value)> {
        let Value::Object(mut members) = json::parse_signed(body)? else {
            return Err(malformed("body: a Bot writes in a signed envelope, a JSON object"));
        };
        let header: Header = json::decode(&members, Code::InvalidEnvelope)?;
        if header.v != VERSION {
            return Err(malformed(format!("v: expected {VERSION}")));
        }

        for (field, text) in
            [("id", Some(&header.id)), ("nonce", Some(&header.nonce)), ("to", header.to.as_ref())]
        {
            if !text.is_none_or(|text| is_name(text)) {
                return Err(malformed(format!(
                    "{field}: expected 1 to 128 ASCII characters, with no space, < or >"
                )));
            }
        }
        if header.ts.is_empty() {
            return Err(malformed("ts: give the time of signing"));
        }
        if members.remove("sig").is_none_or(|sig| sig.is_null()) {
            return Err(malformed("sig: sign the envelope"));
        }
        if header.kind != expected {
            return Err(malformed(format!("type: this route takes {expected}")));
        }
        let payload = members.remove("payload").unwrap_or_default();
        let signed_bytes = canonical::bytes(&members)?;
        Ok((Self { header, signed_bytes, payload_sha256: canonical::digest(&payload)? }, payload))
    }

    /// Checks that `key` signed this header for this payload.
    pub fn verify(&self, key: &PublicKey) -> Result<()> {
        if self.header.payload_sha256 != self.payload_sha256 {
            return Err(Code::InvalidSignature.because(
                "payload_sha256: expected the hex SHA-256 of the payload's RFC 8785 form",
            ));
        }
        let holds =
            |sig: &Sig| sig.alg == ALGORITHM && key.verifies(&self.signed_bytes, &sig.value);
        if !self.header.signature().is_some_and(holds) {
            return Err(Code::InvalidSignature.because(
                "sig: sign the RFC 8785 form of the envelope without sig and payload, with Ed25519",
            ));
        }
        Ok(())
    }
}

/// Whether `text` can be an envelope's id or nonce. Those reach the peer outside the markers, so they
/// must be names and not sentences.
pub fn is_name(text: &str) -> bool {
    (1..=128).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_graphic() && !b"<>".contains(&byte))
}

fn malformed(message: impl Into<std::borrow::Cow<'static, str>>) -> Error {
    Code::InvalidEnvelope.because(message)
}
