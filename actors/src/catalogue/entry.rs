//! An operation with its types erased, and the steps that lead up to it.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use bytes::Bytes;
use futures_util::future::BoxFuture;
use schemars::{JsonSchema, Schema, SchemaGenerator, generate::SchemaSettings};
use serde::Serialize;
use serde_json::Value;
use tracing::Instrument;

use super::{
    Door, Operation, Spec, Summary, TokenUse, Visit,
    confirm::{self, owner_must_decide},
    context::{Context, Credentials},
    signed,
};
use crate::{
    access::{Authority, Claim, Holder, Principal, Source},
    files::Bulk,
    platform::Platform,
    store::Party,
    wire::{
        canonical,
        error::{Code, Error, Result},
        id::ConversationId,
        input::Text,
        json::{self, Fields},
        status::Decisions,
        untrusted,
    },
};

/// A request, as a door has translated it.
#[derive(Debug)]
pub struct Invocation {
    /// The way it came in.
    pub door: Door,
    /// The holder of its token, unless the operation is public.
    pub caller: Option<Principal>,
    /// Where it came from.
    pub source: Source,
    /// The origin for links, with no trailing slash.
    pub base_url: Arc<str>,
    /// Path and query values. They win over the body's.
    pub params: Fields,
    /// The body, or a tool's arguments.
    pub body: Value,
    /// The body as it was sent. An envelope is read from this.
    pub raw_body: Bytes,
    /// A large file that has been taken out of the body, or that the answer may hold.
    pub bulk: Bulk,
}

type Run = fn(&'static Entry, Visit, Invocation) -> BoxFuture<'static, Result<String>>;

/// One operation in the catalogue.
pub struct Entry {
    /// Its name, doors and callers.
    pub spec: Spec,
    /// Whether a caller needs a token.
    pub token: TokenUse,
    /// Makes the schema of its input. The schema's description is the operation's.
    pub input_schema: fn(&mut SchemaGenerator) -> Schema,
    /// Makes the schema of its answer.
    pub output_schema: fn(&mut SchemaGenerator) -> Schema,
    /// The input fields that are published.
    arguments: HashSet<String>,
    run: Run,
}

impl Entry {
    pub(crate) fn of<O: Operation>() -> Self {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        let schema = O::json_schema(&mut settings.into_generator());
        let properties = schema.get("properties").and_then(Value::as_object);
        Self {
            spec: O::SPEC,
            token: O::Context::TOKEN,
            input_schema: input_schema::<O>,
            output_schema: SchemaGenerator::subschema_for::<O::Output>,
            arguments: properties.into_iter().flat_map(Fields::keys).cloned().collect(),
            run: |entry, visit, invocation| Box::pin(run::<O>(entry, visit, invocation)),
        }
    }

    /// A digest of the call. The order of keys, and keys that mean nothing, do not count.
    fn digest(&self, caller: &Principal, fields: &Fields, key: Option<&Value>) -> Result<String> {
        let known = fields.iter().filter(|(name, _)| self.arguments.contains(*name));
        let known: BTreeMap<_, _> = known.collect();
        canonical::digest(&(self.spec.name, caller.scope, known, key))
    }
}

fn input_schema<O: Operation>(generator: &mut SchemaGenerator) -> Schema {
    let mut schema = O::json_schema(generator);
    let properties =
        schema.ensure_object().entry("properties").or_insert_with(|| Fields::new().into());
    if O::SPEC.idempotent {
        let mut key = <Option<Text<8, 128>>>::json_schema(generator);
        let purpose =
            "Makes a retry safe: for a day, the same call with this key gets the first answer.";
        key.insert("description".to_owned(), purpose.into());
        properties["idempotency_key"] = key.into();
    }
    schema
}

impl Platform {
    /// Runs an operation. The answer is JSON; by MCP and A2A, a peer's words in it are fenced.
    pub async fn invoke(
        self: &Arc<Self>,
        entry: &'static Entry,
        invocation: Invocation,
    ) -> Result<String> {
        let is_counted = entry.spec.is_change();
        let holder = match &invocation.caller {
            Some(caller) => entry.spec.admit(invocation.door, caller).map(|()| caller.into())?,
            None => Holder::from(invocation.source),
        };
        let ticket = self.shares.requests.admit(holder)?;
        if let Some(caller) = invocation.caller.as_ref().filter(|_| is_counted) {
            self.changes.spend(caller, entry.spec.protects, self.clock().now()).await?;
        }
        let visit = Visit {
            platform: self.clone(),
            source: invocation.source,
            base_url: invocation.base_url.clone(),
            bulk: invocation.bulk.clone(),
            turns: ticket.turns(),
            ticket: Some(ticket).into(),
            is_counted,
        };
        let work = (entry.run)(entry, visit, invocation);
        // A wait ends when its client goes away. Anything else runs to its end on a task of its
        // own, and holds its ticket until then, whatever its client does.
        if entry.spec.waits {
            work.await
        } else {
            tokio::spawn(work.in_current_span()).await.map_err(Error::internal)?
        }
    }
}

async fn run<O: Operation>(entry: &Entry, visit: Visit, invocation: Invocation) -> Result<String> {
    let Invocation { door, caller, params, body, raw_body, .. } = invocation;
    let platform = visit.platform.clone();
    platform.timer.catch_up(&platform.services).await;

    let Some(caller) = caller else {
        let input =
            json::decode::<O>(&merge(json::fields("body", body)?, params), Code::InvalidRequest)?;
        return render(door, &input.run(&O::Context::new(visit, None)?).await?);
    };

    let mut credentials = Credentials { caller, door, envelope: None, claim: None };
    let Some((kind, bot)) = O::SPEC.envelope.zip(caller.as_bot()) else {
        return call::<O>(entry, visit, credentials, merge(json::fields("body", body)?, params))
            .await;
    };
    let signer = Party { bot, owner: caller.owner };
    let (header, payload) = Box::pin(signed::open(&platform, signer, kind, &raw_body)).await?;
    let authority = Authority::of(&caller, Some(&header));
    let outcome = async {
        let fields = merge(json::fields("payload", payload)?, params);
        let chat = fields.get("conversation_id").and_then(Value::as_str);
        header.check_chat(chat.and_then(ConversationId::parse))?;
        credentials.envelope = Some(header.clone());
        call::<O>(entry, visit, credentials, fields).await
    };
    match outcome.await {
        Err(refusal) => {
            Box::pin(signed::refused(&platform, signer, header, authority, refusal)).await
        }
        answer => answer,
    }
}

fn merge(mut fields: Fields, params: Fields) -> Fields {
    fields.extend(params);
    fields
}

async fn call<O: Operation>(
    entry: &Entry,
    visit: Visit,
    mut credentials: Credentials,
    mut fields: Fields,
) -> Result<String> {
    let (platform, Credentials { caller, door, .. }) = (visit.platform.clone(), &credentials);
    let (caller, door) = (*caller, *door);
    let key = fields.remove("idempotency_key").filter(|key| O::SPEC.idempotent && !key.is_null());
    let code = fields.remove("confirm_code");
    if door == Door::Mcp {
        fields.retain(|name, _| entry.arguments.contains(name));
    }

    let recall = async |claim: Option<Claim>| {
        let Some(claim) = claim else { return Ok(None) };
        let now = platform.clock().now();
        platform.services.store.read(move |db| claim.recall(db, now)).await
    };
    let mut _held = None;
    if let Some(key) = &key {
        let claim =
            Claim::new(caller.owner, O::SPEC.name, key, entry.digest(&caller, &fields, None)?)?;
        _held = Some(platform.claims.hold(&claim)?);
        credentials.claim = Some(claim);
    }
    let claim = credentials.claim.clone();
    let first_answer = recall(claim.clone()).await?;
    let input: O = json::decode(&fields, Code::InvalidRequest)?;
    let base_url = visit.base_url.clone();
    let cx = O::Context::new(visit, Some(credentials))?;

    if input.widens() && caller.is_plain_connector() {
        let owner = platform.services.store.read(move |db| db.get(caller.owner)).await?;
        if owner.decisions == Decisions::Console {
            return Err(owner_must_decide(&base_url, None));
        }
    }

    if O::SPEC.two_step && (door == Door::Mcp || caller.is_plain_connector()) {
        let summary = match first_answer {
            Some(_) => Some(Summary::new("Repeat the answer to a call that is already done.")),
            None => input.summary(&cx).await?,
        };
        if let Some(summary) = summary {
            // A REST client would take a challenge for success.
            if door == Door::Rest {
                return Err(owner_must_decide(&base_url, None));
            }
            let binding = entry.digest(&caller, &fields, key.as_ref())?;
            if let Some(challenge) =
                confirm::challenge(&platform.services, caller.owner, binding, code, summary).await?
            {
                return render(door, &challenge);
            }
        }
    }
    if let Some(answer) = first_answer {
        return render(door, &answer);
    }
    let refusal = match input.run(&cx).await {
        Ok(answer) => return render(door, &answer),
        Err(refusal) => refusal,
    };
    // The same request may have gone through another node meanwhile, and be what stood in the way.
    let first_answer = recall(claim).await.ok().flatten();
    render(door, &first_answer.ok_or(refusal)?)
}

/// The only way from an answer to a door, so no door can forget the fence.
fn render(door: Door, answer: &impl Serialize) -> Result<String> {
    match door {
        Door::Rest | Door::OAuth => Ok(serde_json::to_string(answer)?),
        Door::Mcp | Door::A2a => {
            let mut answer = serde_json::to_value(answer)?;
            untrusted::fence(&mut answer)?;
            Ok(serde_json::to_string_pretty(&answer)?)
        }
    }
}
