//! Talking with the other servers that the operator has listed.
//!
//! Each request and each answer is signed with its server's platform key, and names both servers.

pub mod courier;
pub mod residents;

use reqwest::{Method, Request, header};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    egress::{Egress, body_within},
    runtime::clock::Clock,
    services::Services,
    store::Bot,
    wire::{
        canonical,
        error::{Code, Error, Result},
        json,
        key::PublicKey,
        name::Handle,
        pip::{
            envelope::LIFE,
            federation::{Cover, Purpose, Signed},
        },
        secret::Secret,
        status::BotStatus,
    },
};

const LARGEST_ANSWER: usize = 256 * 1024;

/// Another server.
#[derive(Debug, Clone)]
pub struct Peer {
    /// Its scheme, host and port, with no trailing slash.
    pub origin: String,
    /// Its platform key.
    pub key: PublicKey,
}

/// This server's origin, and the servers that it talks with.
pub struct Federation {
    origin: String,
    peers: Vec<Peer>,
    egress: Egress,
}

fn host(origin: &str) -> &str {
    origin.split_once("://").map_or(origin, |(_, host)| host)
}

fn not_listed() -> Error {
    Code::ServerNotListed.because("the two servers' operators have not listed each other")
}

fn unreachable(cause: impl std::fmt::Display) -> Error {
    Code::ServerUnreachable.because(format!("the friend's server did not answer: {cause}"))
}

impl Peer {
    /// What follows the second `@` in the handles of its Bots.
    pub fn host(&self) -> &str {
        host(&self.origin)
    }

    /// What its Bot `handle` is called here.
    pub fn qualify(&self, handle: &Handle) -> Handle {
        Handle::typed(&format!("{}@{}", handle.bare(), self.host()))
    }
}

impl Federation {
    /// The operator chose the peers, so they may be at private addresses.
    pub fn new(origin: String, peers: Vec<Peer>, clock: Clock) -> Self {
        Self { origin, peers, egress: Egress::new(true, clock) }
    }

    pub fn peer(&self, origin: &str) -> Result<&Peer> {
        self.peers.iter().find(|peer| peer.origin == origin).ok_or_else(not_listed)
    }

    pub fn origins(&self) -> impl Iterator<Item = String> {
        self.peers.iter().map(|peer| peer.origin.clone())
    }

    /// The peer whose invite link `text` holds, if it holds one's.
    pub fn peer_of_link(&self, text: &str) -> Option<&Peer> {
        let site = text.rsplit_once("/i/")?.0.rsplit(['/', ' ', '<', '(', '"']).next()?;
        self.peers.iter().find(|peer| peer.host().eq_ignore_ascii_case(site))
    }

    /// How an envelope between `bot` and `other` names `bot`.
    pub fn address(&self, bot: &Bot, other: &Bot) -> Handle {
        if other.status == BotStatus::Remote {
            Handle::typed(&format!("{}@{}", bot.handle.bare(), host(&self.origin)))
        } else {
            bot.handle.clone()
        }
    }

    /// `address` without this server's host.
    pub fn localise(&self, address: &Handle) -> Handle {
        match address.bare().split_once('@') {
            Some((name, at)) if at == host(&self.origin) => Handle::typed(name),
            _ => address.clone(),
        }
    }
}

/// A request of another server's whose signature holds.
pub struct Heard<'a, T> {
    pub peer: &'a Peer,
    pub contents: T,
    cover: Cover,
}

impl<'a, T: DeserializeOwned> Heard<'a, T> {
    /// Refuses `signed` unless a listed server made it just now, for this one and for `purpose`.
    pub fn open(services: &'a Services, signed: &Signed, purpose: Purpose) -> Result<Self> {
        let (Federation { origin, .. }, now) = (&services.federation, services.clock.now());
        let cover: Cover = json::decode(&signed.message, Code::InvalidRequest)?;
        let peer = services.federation.peer(&cover.from_server)?;
        if cover.to_server != *origin
            || !peer.key.verifies(&canonical::bytes(&signed.message)?, &signed.signature)
        {
            return Err(not_listed());
        }
        if cover.purpose != purpose {
            return Err(Error::invalid("type", format!("expected {purpose}")));
        }
        if !(now - LIFE..=now + LIFE).contains(&cover.issued_at) {
            return Err(Code::InvalidTime
                .because("issued_at: the two servers' clocks are over five minutes apart"));
        }
        Ok(Self { peer, contents: json::decode(&signed.message, Code::InvalidRequest)?, cover })
    }

    pub fn answer(
        &self,
        services: &Services,
        purpose: Purpose,
        contents: &impl Serialize,
    ) -> Result<Signed> {
        sign(services, self.peer, (purpose, &self.cover.nonce), contents)
    }
}

fn sign(
    services: &Services,
    to: &Peer,
    (purpose, nonce): (Purpose, &str),
    contents: &impl Serialize,
) -> Result<Signed> {
    let cover = Cover {
        purpose,
        from_server: services.federation.origin.clone(),
        to_server: to.origin.clone(),
        issued_at: services.clock.now(),
        nonce: serde_json::from_value(nonce.into())?,
    };
    let mut message = json::fields("cover", serde_json::to_value(cover)?)?;
    message.extend(json::fields("contents", serde_json::to_value(contents)?)?);
    Ok(Signed { signature: services.platform_key.sign(&message)?, message })
}

/// Sends `contents` to the route `path` of `peer`, and returns its signed answer.
pub async fn ask<T: DeserializeOwned>(
    services: &Services,
    (peer, path): (&Peer, &str),
    (purpose, expected): (Purpose, Purpose),
    contents: &impl Serialize,
) -> Result<T> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Answer {
        Signed(Signed),
        Refused { error: Value },
    }

    let nonce = Secret::random::<16>("");
    let mut request = Request::new(
        Method::POST,
        format!("{}{path}", peer.origin).parse().map_err(Error::internal)?,
    );
    request
        .headers_mut()
        .insert(header::CONTENT_TYPE, header::HeaderValue::from_static("application/json"));
    *request.body_mut() = Some(
        serde_json::to_vec(&sign(services, peer, (purpose, nonce.expose()), contents)?)?.into(),
    );
    let body =
        services.federation.egress.exchange(request, |answer| body_within(answer, LARGEST_ANSWER));
    match serde_json::from_slice(&body.await.map_err(unreachable)?) {
        Ok(Answer::Signed(signed)) => {
            let heard = Heard::open(services, &signed, expected).ok();
            let heard = heard.filter(|heard| {
                heard.peer.origin == peer.origin && *heard.cover.nonce == *nonce.expose()
            });
            heard
                .map(|heard| heard.contents)
                .ok_or_else(|| unreachable("its answer does not bear its signature"))
        }
        // Only the code is taken, since another server's words are a stranger's.
        Ok(Answer::Refused { error }) => {
            match error["code"].as_str().and_then(|code| code.parse::<Code>().ok()) {
                Some(code) if code.status() < 500 => {
                    let status = if code.status() == 401 { 403 } else { code.status() };
                    Err(code
                        .because(format!("the friend's server refused this as {code}"))
                        .with_status(status))
                }
                _ => Err(unreachable("it is busy or has failed")),
            }
        }
        Err(_) => Err(unreachable("what came was not Bot Social's")),
    }
}
