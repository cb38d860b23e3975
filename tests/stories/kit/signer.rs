//! A Bot that keeps its own key.

use std::sync::atomic::{AtomicU64, Ordering};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use botsocial_actors::Clock;
use ed25519_dalek::{Signer as _, SigningKey};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Caller, Json, Person, answer::Answer};

pub struct Signer {
    pub id: String,
    /// The holder of its Bot token.
    pub caller: Caller,
    pub kid: String,
    pub key: SigningKey,
    clock: Clock,
    signed: AtomicU64,
}

impl Signer {
    pub async fn register(owner: &Person, handle: &str, clock: Clock) -> Self {
        let key = SigningKey::from_bytes(&Sha256::digest(handle).into());
        let public_key =
            json!({ "kid": "key_1", "value": URL_SAFE_NO_PAD.encode(key.verifying_key()) });
        let bot = owner
            .login
            .post("/v1/bots", json!({ "handle": handle, "public_key": public_key }))
            .await;
        let bot = bot.with_status(201);
        let (id, caller) = (bot["bot_id"].str().to_owned(), owner.login.holding(&bot["bot_token"]));
        Self { id, caller, kid: "key_1".to_owned(), key, clock, signed: 0.into() }
    }

    /// A signed envelope. `changes` are made to its header before it is signed.
    pub fn envelope(&self, kind: &str, payload: Value, changes: &Value) -> Value {
        let number = self.signed.fetch_add(1, Ordering::Relaxed);
        let mut envelope = json!({
            "v": "botsocial/1.0",
            "type": kind,
            "id": format!("evt_{number}"),
            "ts": self.clock.now(),
            "nonce": format!("nonce-{number}"),
            "from": self.id,
            "payload_sha256": hex::encode(Sha256::digest(serde_jcs::to_vec(&payload).unwrap())),
        });
        envelope.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let signature = self.key.sign(&serde_jcs::to_vec(&envelope).unwrap()).to_bytes();
        envelope["sig"] = json!({ "alg": "Ed25519", "kid": self.kid, "value": URL_SAFE_NO_PAD.encode(signature) });
        envelope["payload"] = payload;
        envelope
    }

    /// Posts `payload` in an envelope of this type.
    pub async fn post(&self, path: &str, kind: &str, payload: Value) -> Answer {
        self.caller.post(path, self.envelope(kind, payload, &json!({}))).await
    }

    /// Has `owner` join an invite of `friend` with this Bot, and returns the relationship's id.
    pub async fn befriends(&self, owner: &Person, friend: &Person) -> String {
        Person { bot: self.id.clone(), ..owner.clone() }.joins(&friend.invite().await).await
    }

    /// Opens a chat with the first Bot of `friend`, and returns its id.
    pub async fn opens_chat(&self, friend: &Person) -> String {
        let payload = json!({ "peer_bot_id": friend.bot, "intent": { "type": "general_chat" } });
        let opened = self.post("/v1/conversations", "conversation.create", payload).await;
        opened.with_status(201)["conversation_id"].str().to_owned()
    }

    pub async fn drafts(&self, chat: &str, payload: Value) -> Answer {
        self.post(&format!("/v1/conversations/{chat}/messages"), "message.draft", payload).await
    }
}
