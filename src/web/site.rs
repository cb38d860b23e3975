//! Where a request came from, and the origin that it came to.

use std::{
    net::{IpAddr, Ipv4Addr},
    sync::Arc,
    time::Duration,
};

use actix_web::{
    HttpRequest,
    http::{header, uri::Authority},
    web::{Bytes, Data},
};
use botsocial_actors::{
    Bulk, Door, Error, Fields, Invocation, Platform, Principal, Source, operation,
};
use serde_json::Value;

use crate::settings::{Networks, Origin};

/// The platform, and how it is reached from outside.
pub struct Site {
    pub platform: Arc<Platform>,
    pub public_base_url: Option<Origin>,
    pub trust_proxy: Networks,
    pub trusted_networks: Networks,
    /// How long a client may stop sending a body, or taking an answer.
    pub stall: Duration,
}

impl Site {
    /// The one that `request` came to.
    pub fn of(request: &HttpRequest) -> &Self {
        request.app_data::<Data<Self>>().expect("the app has a site")
    }

    /// Runs the operation called `name`, for a door that translates another protocol.
    pub async fn invoke(
        &self,
        request: &HttpRequest,
        (door, name): (Door, &str),
        caller: Option<Principal>,
        body: Value,
    ) -> Result<String, Error> {
        let invocation = Invocation {
            door,
            caller,
            source: self.source(request),
            base_url: self.base_url(request),
            params: Fields::new(),
            body,
            raw_body: Bytes::new(),
            bulk: Bulk::default(),
        };
        self.platform.invoke(operation(name)?, invocation).await
    }

    /// The other end of a connection. A trusted proxy stands for a crowd.
    pub fn peer(&self, address: IpAddr) -> Source {
        let lists = [&self.trust_proxy, &self.trusted_networks];
        Source { address, trusted: lists.iter().any(|list| list.contains(address)) }
    }

    /// The client's address: the nearest hop that is not a trusted proxy.
    pub fn source(&self, request: &HttpRequest) -> Source {
        let lists =
            request.headers().get_all("x-forwarded-for").filter_map(|list| list.to_str().ok());
        let mut hops =
            lists.flat_map(|list| list.split(',')).rev().map_while(|hop| hop.trim().parse().ok());
        let mut address = peer(request);
        while self.trust_proxy.contains(address)
            && let Some(earlier) = hops.next()
        {
            address = earlier;
        }
        Source { address, trusted: self.trusted_networks.contains(address) }
    }

    /// The origin for links in the answer to this request, and to no other.
    pub fn base_url(&self, request: &HttpRequest) -> Arc<str> {
        if let Some(public) = &self.public_base_url {
            return public.as_str().into();
        }
        let text = |name: &str| request.headers().get(name).and_then(|value| value.to_str().ok());
        let is_secure = request.app_config().secure()
            || (text("x-forwarded-proto") == Some("https")
                && self.trust_proxy.contains(peer(request)));
        let is_host = |host: &&str| !host.contains('@') && host.parse::<Authority>().is_ok();
        let host =
            text(header::HOST.as_str()).filter(is_host).unwrap_or(request.app_config().host());
        format!("{}://{host}", if is_secure { "https" } else { "http" }).into()
    }
}

fn peer(request: &HttpRequest) -> IpAddr {
    request.peer_addr().map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip())
}
