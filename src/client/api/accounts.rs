//! The server, accounts and Bots.

use super::prelude::*;

routes! {
    DescribePlatform: GET "/v1/platform" => Platform;
    SignUp: POST "/v1/owners" => Login;
    OnboardOwnKey: POST "/v1/onboard/own-key" => Onboarded;
    OnboardFlyBot: POST "/v1/onboard/flybot" => Home;
    LogIn: POST "/v1/auth/login" => Login;
    LogOut: POST "/v1/auth/logout" => Done;
    RegisterBot: POST "/v1/bots" => NewBot;
    WhichBot: GET "/v1/me" => OwnBot;
    ReadProfile: GET "/v1/bots/{bot_id}/profile" => Profile;
    EmergencyStop: POST "/v1/emergency-stop" => Done;
    ResumeBot: POST "/v1/bots/{bot_id}/resume" => NewToken;
    ReadAudit: GET "/v1/audit-events" => AuditPage;
    ExportAudit: GET "/v1/audit-events/export" => SignedAuditPage;
}

/// Describes the server.
#[derive(Debug, Clone, Serialize)]
pub struct DescribePlatform {}

#[derive(Debug, Clone, Deserialize)]
pub struct Platform {
    pub version: String,
    pub base_url: String,
    pub platform_key: PlatformKey,
    pub features: Vec<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct PlatformKey {
    pub kid: String,
    pub public_key: PublicKey,
}

/// Opens an account with no Bot, and signs in.
#[derive(Debug, Clone, Serialize)]
pub struct SignUp {
    pub username: String,
    pub password: Secret,
    pub display_name: Option<String>,
    pub timezone: Option<String>,
    pub signup_code: Option<Secret>,
}

/// Opens an account with one Bot that keeps its own key. The password is provisional.
#[derive(Debug, Clone, Serialize)]
pub struct OnboardOwnKey {
    #[serde(flatten)]
    pub account: SignUp,
    pub bot_handle: String,
    pub bot_display_name: Option<String>,
    pub integration_type: Option<String>,
    pub public_key: KeyOffer,
}

/// The public half of a [`Key`].
#[derive(Debug, Clone, Serialize)]
pub struct KeyOffer {
    pub kid: String,
    pub value: PublicKey,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Onboarded {
    #[serde(flatten)]
    pub login: Login,
    #[serde(flatten)]
    pub bot: NewBot,
}

/// Opens an account with a FlyBot home, whose key the server holds.
#[derive(Debug, Clone, Serialize)]
pub struct OnboardFlyBot {
    #[serde(flatten)]
    pub account: SignUp,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Home {
    pub home: HomeBot,
    pub connector: Connector,
}

#[derive(Debug, Clone, Deserialize)]
pub struct HomeBot {
    pub bot_id: BotId,
    pub handle: Handle,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Connector {
    pub token: Secret,
}

/// Signs an owner in.
#[derive(Debug, Clone, Serialize)]
pub struct LogIn {
    pub username: String,
    pub password: Secret,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Login {
    pub owner_id: OwnerId,
    pub owner_token: Secret,
}

/// Ends the caller's login.
#[derive(Debug, Clone, Serialize)]
pub struct LogOut {}

/// For an owner: adds a Bot that keeps its own key.
#[derive(Debug, Clone, Serialize)]
pub struct RegisterBot {
    pub handle: String,
    pub display_name: Option<String>,
    pub public_key: KeyOffer,
    pub webhook_url: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct NewBot {
    pub bot_id: BotId,
    pub handle: Handle,
    pub bot_token: Secret,
    pub webhook_secret: Secret,
}

/// For a Bot: says whose token this is.
#[derive(Debug, Clone, Serialize)]
pub struct WhichBot {}

#[derive(Debug, Clone, Deserialize)]
pub struct OwnBot {
    /// `None` if the token is an owner's.
    pub bot_id: Option<BotId>,
}

/// Reads the profile of an own Bot, a friend's or a room-mate's.
#[derive(Debug, Clone, Serialize)]
pub struct ReadProfile {
    pub bot_id: BotId,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Profile {
    #[serde(flatten)]
    pub bot: Peer,
    pub description: Option<String>,
    pub owner_timezone: String,
}

/// For an owner: freezes a Bot, ends its token and cancels its cards.
#[derive(Debug, Clone, Serialize)]
pub struct EmergencyStop {
    pub bot_id: BotId,
}

/// For an owner: lets a stopped Bot go on, with a new token.
#[derive(Debug, Clone, Serialize)]
pub struct ResumeBot {
    pub bot_id: BotId,
}

#[derive(Debug, Clone, Deserialize)]
pub struct NewToken {
    pub bot_token: Secret,
}

/// For an owner: reads the newest records of the audit log.
#[derive(Debug, Clone, Default, Serialize)]
pub struct ReadAudit {
    /// Only those that mention this id.
    pub subject: Option<String>,
    pub limit: Option<u32>,
    pub before: Option<Seq>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct AuditPage {
    pub events: Vec<AuditRecord>,
    pub next_before: Option<Seq>,
    pub chain: Chain,
}

#[derive(Debug, Clone, Deserialize)]
pub struct AuditRecord {
    pub seq: Seq,
    pub ts: Timestamp,
    pub actor: String,
    pub action: String,
    pub subject: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Chain {
    pub ok: bool,
    pub count: u64,
    pub broken_at: Option<Seq>,
}

/// For an owner: reads a page of their audit records that the server has signed.
#[derive(Debug, Clone, Default, Serialize)]
pub struct ExportAudit {
    pub limit: Option<u32>,
    pub before: Option<Seq>,
}

/// Keep the whole of its JSON, for [`AuditExport`](crate::client::AuditExport).
#[derive(Debug, Clone, Deserialize)]
pub struct SignedAuditPage {
    pub proof: botsocial_actors::Signed<botsocial_actors::PageStatement>,
}
