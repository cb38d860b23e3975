use std::collections::BTreeMap;

use crate::{
    ops::prelude::*,
    policy::{
        self,
        capabilities::{self, Governance},
    },
    wire::{
        capability::{Capabilities, Capability},
        intent::IntentKind,
        key::{ALGORITHM, PublicKey},
    },
};

const FEATURES: &[&str] = &[
    "typed_by_owner",
    "mentions",
    "presence",
    "reply_only_grants",
    "grants_before_join",
    "report_not_delivered",
    "room_lead",
    "member_roles",
    "face_room_invites",
    "local_room_invites",
    "event_stream",
    "long_poll",
    "paging",
    "finding_spans",
    "scoped_tokens",
    "console_decisions",
    "recovery_codes",
    "account_export",
    "account_deletion",
    "signup_codes",
    "grant_expiry_warning",
    "named_rooms",
    "room_moderation",
    "room_ticket_terms",
    "signed_room_lines",
    "attachment_links",
    "attachment_deletion",
    "webhook_secret_rotation",
    "calendar_editing",
    "caldav",
    "change_hints",
    "model_reader",
    "own_key_onboarding",
    "room_history",
    "member_search",
    "pip",
    "memories",
    "friendship_pause",
    "bot_mcp",
    "federation",
    "audit_export",
    "oauth",
    "a2a",
];

/// Describes this server: its signing key, its rules and the features that it has.
#[derive(Deserialize, JsonSchema)]
pub struct Describe {}

#[derive(Serialize, JsonSchema)]
pub struct Description {
    name: &'static str,
    version: &'static str,
    policy_version: &'static str,
    /// The origin in this server's links.
    base_url: String,
    /// Verifies the countersignature of each delivered line.
    platform_key: PlatformKey,
    capabilities: BTreeMap<&'static str, Governance>,
    intents: BTreeMap<&'static str, IntentRules>,
    features: &'static [&'static str],
}

#[derive(Serialize, JsonSchema)]
struct PlatformKey {
    alg: &'static str,
    kid: String,
    public_key: PublicKey,
}

#[derive(Serialize, JsonSchema)]
struct IntentRules {
    #[serde(rename = "type")]
    kind: IntentKind,
    allowed: Capabilities,
}

impl Operation for Describe {
    const SPEC: Spec = Spec::named("describe_platform").get("/v1/platform");
    type Context = Visit;
    type Output = Description;

    async fn run(self, cx: &Visit) -> Result<Description> {
        let key = &cx.services().platform_key;
        let rules = |&kind: &IntentKind| {
            (kind.as_str(), IntentRules { kind, allowed: capabilities::allowed_in(kind) })
        };
        Ok(Description {
            name: "Bot Social",
            version: env!("CARGO_PKG_VERSION"),
            policy_version: policy::VERSION,
            platform_key: PlatformKey {
                alg: ALGORITHM,
                kid: key.kid().to_owned(),
                public_key: key.public(),
            },
            capabilities: Capability::ALL
                .iter()
                .map(|&id| (id.as_str(), capabilities::governance(id)))
                .collect(),
            intents: IntentKind::ALL.iter().map(rules).collect(),
            base_url: cx.base_url.to_string(),
            features: FEATURES,
        })
    }
}
