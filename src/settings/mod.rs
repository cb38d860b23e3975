//! Every setting, declared once: its type, default and meaning.

mod layers;
mod manual;
mod platform;
mod values;

use std::{num::NonZeroU32, path::PathBuf};

use botsocial_actors::{Limits, Secret, SignUpMode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

pub use self::{
    layers::{Layers, Profile},
    manual::manual,
    values::{Networks, Origin, Peers, VaultUrl, Zone},
};

/// How a server is set up.
#[derive(Debug, Clone, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The address to listen on. Only this machine can reach the default.
    #[default("127.0.0.1")]
    pub host: String,
    /// The port to listen on. With 0 the system picks one.
    #[default(8787)]
    pub port: u16,
    /// The origin for links, such as `https://bots.example.com`. By default, each request's own.
    pub public_base_url: Option<Origin>,
    /// A PEM file with the certificate and its chain. With it the server speaks HTTPS, and reads
    /// both files again on SIGHUP.
    pub tls_cert_file: Option<PathBuf>,
    /// A PEM file with that certificate's private key.
    pub tls_key_file: Option<PathBuf>,
    /// The folder for the databases and the master key.
    #[default("./data".into())]
    pub data_dir: PathBuf,
    /// The main database, if not `botsocial.db` in the data folder. `:memory:` makes a temporary one,
    /// with a temporary audit log.
    pub db: Option<PathBuf>,
    /// The audit log, if not `audit.db` in the data folder. `:memory:` makes a temporary one.
    pub audit_db: Option<PathBuf>,
    /// A `postgres://` URL. With it and `nats_url`, this server is a node of a cluster and keeps all its
    /// data there. It needs a build with the `cluster` feature.
    pub database_url: Option<Secret>,
    /// The `nats://` or `tls://` URLs, separated by commas, by which the nodes of a cluster talk.
    pub nats_url: Option<Secret>,
    /// The master key, which seals the keys in custody: 32 bytes in hex or base64.
    pub kms_key: Option<Secret>,
    /// Where the master key is kept when none is set, if not `kms.key` in the data folder.
    pub kms_key_file: Option<PathBuf>,
    /// A transit engine of Vault or OpenBao that wraps the master key, such as
    /// `https://vault.example.com:8200/v1/transit`.
    pub vault_url: Option<VaultUrl>,
    /// The name of the key in that engine.
    #[default("botsocial")]
    pub vault_key: String,
    /// A token that may encrypt and decrypt with that key. It is used only at the start.
    pub vault_token: Option<Secret>,
    /// Copies the data to `backups` in the data folder before a new release migrates it.
    #[default(true)]
    pub backup_before_migrating: bool,
    /// Whose `X-Forwarded-For` and `X-Forwarded-Proto` are believed: `false`, `loopback`, or
    /// addresses and CIDR ranges separated by commas.
    #[default(Networks::loopback())]
    pub trust_proxy: Networks,
    /// Addresses and CIDR ranges, separated by commas, with a crowd behind them. They have no
    /// budget of their own for sign-ups and failed logins.
    pub trusted_networks: Networks,
    /// Who may open an account: `open`, `code` or `closed`.
    #[default(SignUpMode::Open)]
    #[serde(deserialize_with = "values::in_any_case")]
    pub signup: SignUpMode,
    /// Codes, separated by commas, that admit a new account and lift its address's budget.
    /// `botsocial admin make-code` makes ones that run out.
    pub signup_codes: Option<Secret>,
    /// The IANA zone of an owner who names none. By default, this machine's.
    pub default_timezone: Option<Zone>,
    /// Seconds for which the first event of a push waits for others.
    #[default(20)]
    pub webhook_debounce_seconds: u32,
    /// Pushes that one Bot may get in any hour.
    #[default(NonZeroU32::new(30).expect("it is positive"))]
    pub webhook_max_per_hour: NonZeroU32,
    /// Lets users point webhooks and CalDAV calendars at private addresses, and calendars at plain HTTP.
    /// Every user can then make this server call its own network.
    pub webhook_allow_private: bool,
    /// Other servers whose owners may be friends of this one's, separated by commas. Each is its origin,
    /// `=`, and the `platform_key.public_key` of its `/v1/platform`. Both servers must list each other.
    pub federation_peers: Peers,
    /// Logs each request's route, status and duration.
    pub log: bool,
    /// The bearer token for `/metrics`, of at least 16 characters. Without one there is no such route.
    pub metrics_token: Option<Secret>,
    /// Rates, quotas and bounds.
    pub limits: Limits,
}
