//! Settings that are written as text and checked as they are read.

use std::net::{IpAddr, Ipv6Addr};

use botsocial_actors::Peer;
use ipnet::IpNet;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::IntoDeserializer};
use url::Url;

use botsocial_actors::is_this_machine;

/// Reads one of a set of lowercase words.
pub(super) fn in_any_case<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<T, D::Error> {
    T::deserialize(String::deserialize(from)?.trim().to_lowercase().into_deserializer())
}

/// A scheme, host and port, with no trailing slash.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Origin(String);

impl Origin {
    /// The origin as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Origin {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_origin = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && url.as_str().trim_end_matches('/') == url.origin().ascii_serialization()
        };
        let url = Url::parse(&text).ok().filter(is_origin);
        url.map(|url| Self(url.origin().ascii_serialization()))
            .ok_or("expected a URL with no path, such as https://bots.example.com")
    }
}

/// Where a transit engine is mounted.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub struct VaultUrl(pub Url);

impl TryFrom<String> for VaultUrl {
    type Error = &'static str;

    /// A server's origin alone means the usual mount.
    fn try_from(text: String) -> Result<Self, Self::Error> {
        let url = Url::parse(&text).ok().filter(|url| match url.scheme() {
            "https" => true,
            "http" => is_this_machine(url),
            _ => false,
        });
        let mut url = url.ok_or("expected an https URL, or an http one on this machine")?;
        if url.path() == "/" {
            url.set_path("/v1/transit");
        }
        Ok(Self(url))
    }
}

impl From<VaultUrl> for String {
    fn from(VaultUrl(url): VaultUrl) -> Self {
        url.into()
    }
}

/// Other servers, each with its platform key.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Peers(pub Vec<Peer>);

impl TryFrom<String> for Peers {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut peers: Vec<Peer> = Vec::new();
        for item in text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let (origin, key) = item
                .split_once('=')
                .ok_or_else(|| format!("expected an origin, = and a key, not {item:?}"))?;
            let Origin(origin) = origin.trim().to_owned().try_into()?;
            let key = key.parse().map_err(|_| {
                format!("the key of {origin} is not an Ed25519 public key in base64url")
            })?;
            let peer = Peer { origin, key };
            if peers.iter().any(|earlier| earlier.host() == peer.host()) {
                return Err(format!("{} is listed twice", peer.host()));
            }
            peers.push(peer);
        }
        Ok(Self(peers))
    }
}

impl From<Peers> for String {
    fn from(Peers(peers): Peers) -> Self {
        peers
            .iter()
            .map(|Peer { origin, key }| format!("{origin}={key}"))
            .collect::<Vec<_>>()
            .join(",")
    }
}

/// The name of a time zone.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Zone(pub String);

impl TryFrom<String> for Zone {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        botsocial_actors::zone_name(&text)
            .map(Self)
            .map_err(|_| "expected an IANA name, such as Europe/Paris")
    }
}

/// A set of address ranges.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Networks(Vec<IpNet>);

impl Networks {
    /// This machine.
    pub fn loopback() -> Self {
        Self(vec![
            IpNet::new_assert([127, 0, 0, 0].into(), 8),
            IpAddr::from(Ipv6Addr::LOCALHOST).into(),
        ])
    }

    /// Whether `address` is in one of the ranges.
    pub fn contains(&self, address: IpAddr) -> bool {
        self.0.iter().any(|range| range.contains(&address.to_canonical()))
    }
}

impl TryFrom<String> for Networks {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut ranges = Vec::new();
        for item in text.to_ascii_lowercase().split(',').map(str::trim) {
            match item {
                "" | "false" => {}
                "loopback" => ranges.extend(Self::loopback().0),
                _ => ranges.push(
                    (item.parse().or_else(|_| item.parse::<IpAddr>().map(IpNet::from))).map_err(
                        |_| {
                            format!(
                                "expected false, loopback, an address or a CIDR range, not {item:?}"
                            )
                        },
                    )?,
                ),
            }
        }
        Ok(Self(ranges))
    }
}

impl From<Networks> for String {
    fn from(Networks(ranges): Networks) -> Self {
        ranges.iter().map(IpNet::to_string).collect::<Vec<_>>().join(",")
    }
}
