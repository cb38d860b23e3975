//! What holds of envelopes and of the markers, whatever they carry.

use ed25519_dalek::SigningKey;
use proptest::{collection::vec, prelude::*, sample::Index};
use serde_json::{Value, json};

use super::{
    canonical,
    envelope::{EnvelopeType, Header, Unverified},
    error::Result,
    id::{BotId, ConversationId},
    key::PublicKey,
    time::Timestamp,
    untrusted::{BEGIN, END, fence},
};

const KIND: EnvelopeType = EnvelopeType::MessageDraft;

/// Any text, with pieces of the markers and of JSON among it.
fn text() -> impl Strategy<Value = String> {
    let pieces =
        [BEGIN, END, "<<<", ">>>", "\n", "\r\n", "\\u003c", "\\", "\"", "untrusted_content"];
    let piece =
        prop_oneof![proptest::sample::select(pieces.to_vec()).prop_map(String::from), "(?s).{0,8}"];
    vec(piece, 0..4).prop_map(|pieces| pieces.concat())
}

fn json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        text().prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            vec((text(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

fn envelope(payload: &Value, key: &SigningKey) -> Value {
    let now = Timestamp::from_millis(1_800_000_000_000);
    let (from, chat) = (BotId::new(now), Some(ConversationId::new(now)));
    let mut envelope = json!(Header::sign(KIND, from, chat, payload, ("key_1", key), now).unwrap());
    envelope["payload"] = payload.clone();
    envelope
}

/// The canonical form of all that the signature of `body` vouches for, if it is `key`'s.
fn open(body: &[u8], key: &SigningKey) -> Result<Vec<u8>> {
    let (envelope, payload) = Unverified::parse(body, KIND)?;
    envelope.verify(&PublicKey::of(key))?;
    canonical::bytes(&(Header { sig: None, ..envelope.header }, payload))
}

fn reversed(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(reversed).collect(),
        Value::Object(fields) => {
            fields.iter().rev().map(|(name, value)| (name, reversed(value))).collect()
        }
        other => other.clone(),
    }
}

proptest! {
    #[test]
    fn an_envelope_opens_however_it_is_laid_out_and_under_no_other_key(payload in json(), seeds: [[u8; 32]; 2]) {
        let [key, other] = seeds.map(|seed| SigningKey::from_bytes(&seed));
        let signed = envelope(&payload, &key);
        let opened = open(signed.to_string().as_bytes(), &key).unwrap();
        prop_assert_eq!(open(format!("{:#}", reversed(&signed)).as_bytes(), &key).unwrap(), opened);
        prop_assert_eq!(open(signed.to_string().as_bytes(), &other).is_ok(), key == other);
    }

    #[test]
    fn no_member_can_be_changed_added_or_removed(payload in json(), member: Index, value in proptest::option::of(json())) {
        let key = SigningKey::from_bytes(&[7; 32]);
        let signed = envelope(&payload, &key);
        let mut changed = signed.clone();
        let members = changed.as_object_mut().unwrap();
        let name = member.get(&members.keys().cloned().chain(["to".into(), "more".into()]).collect::<Vec<_>>()).clone();
        match value {
            Some(value) => members.insert(name, value),
            None => members.remove(&name),
        };
        // A payload that is left out counts as null.
        members.entry("payload").or_insert(Value::Null);
        let is_same = canonical::bytes(&changed).unwrap() == canonical::bytes(&signed).unwrap();
        prop_assert_eq!(open(changed.to_string().as_bytes(), &key).is_ok(), is_same);
    }

    #[test]
    fn a_damaged_envelope_is_refused_as_bad_input_or_says_the_same(
        payload in json(),
        damage in vec((any::<Index>(), proptest::option::of(any::<u8>())), 1..4),
    ) {
        let key = SigningKey::from_bytes(&[7; 32]);
        let mut body = envelope(&payload, &key).to_string().into_bytes();
        let original = open(&body, &key).unwrap();
        for (place, byte) in damage {
            let at = place.index(body.len());
            body.splice(at..=at, byte);
        }
        match open(&body, &key) {
            Ok(opened) => prop_assert_eq!(opened, original),
            Err(refusal) => prop_assert!([400, 401].contains(&refusal.status()), "{refusal}"),
        }
    }

    #[test]
    fn fenced_content_spells_no_marker_and_comes_back_whole(content in json()) {
        let mut answer = json!({ "events": [{ "kind": "<line>", "untrusted_content": content }] });
        fence(&mut answer).unwrap();
        prop_assert_eq!(&answer["events"][0]["kind"], "<line>");
        let fenced = answer["events"][0]["untrusted_content"].as_str().unwrap();
        let inner = fenced.strip_prefix(&format!("{BEGIN}\n")).and_then(|rest| rest.strip_suffix(&format!("\n{END}")));
        prop_assert!(!inner.unwrap().contains('<'));
        prop_assert_eq!(serde_json::from_str::<Value>(inner.unwrap()).unwrap(), content);
    }
}
