//! The one way in which the server calls another, at a URL that a user gave.
//!
//! The guard sits in the resolver, so a connection goes only to an address that was checked, and no
//! second look-up can answer otherwise. No proxy is used and no redirect is followed.

mod guard;

use std::{
    error::Error as _,
    net::{IpAddr, SocketAddr},
    sync::OnceLock,
    time::Duration,
};

use reqwest::{
    Client, Request, Response,
    dns::{Addrs, Name, Resolve, Resolving},
    redirect,
};
use tokio::sync::Semaphore;
use url::Host;

use crate::runtime::clock::Clock;

/// How long one exchange may take.
const PATIENCE: Duration = Duration::from_secs(10);

/// How many exchanges may be under way. Others wait their turn.
const AT_ONCE: usize = 256;

/// Why an exchange gave no answer. None of these quotes the URL, which may hold a secret.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("its address is private or reserved")]
    Forbidden,
    #[error("timeout")]
    Timeout,
    #[error("its answer is too large")]
    TooLarge,
    #[error("{0:.300}")]
    Transport(String),
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        match std::iter::successors(error.source(), |&cause| cause.source()).last() {
            Some(root) => root
                .downcast_ref::<Self>()
                .cloned()
                .unwrap_or_else(|| Self::Transport(root.to_string())),
            None => Self::Transport(error.to_string()),
        }
    }
}

pub struct Egress {
    /// Built when it is first needed, since that reads the system's certificates.
    client: OnceLock<Result<Client, Failure>>,
    guard: Guard,
    turns: Semaphore,
    clock: Clock,
}

#[derive(Clone, Copy)]
struct Guard {
    allow_private: bool,
}

impl Guard {
    fn check(self, address: IpAddr) -> Result<(), Failure> {
        if self.allow_private || guard::is_public(address) {
            Ok(())
        } else {
            Err(Failure::Forbidden)
        }
    }

    /// The client may try any address of a name, so one that is forbidden forbids the name.
    fn check_all(self, addresses: &[SocketAddr]) -> Result<(), Failure> {
        addresses.iter().try_for_each(|address| self.check(address.ip()))
    }
}

impl Resolve for Guard {
    fn resolve(&self, name: Name) -> Resolving {
        let guard = *self;
        Box::pin(async move {
            let found: Vec<_> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            guard.check_all(&found)?;
            Ok(Box::new(found.into_iter()) as Addrs)
        })
    }
}

impl Egress {
    pub fn new(allow_private: bool, clock: Clock) -> Self {
        Self {
            client: OnceLock::new(),
            guard: Guard { allow_private },
            turns: Semaphore::new(AT_ONCE),
            clock,
        }
    }

    pub fn allows_private(&self) -> bool {
        self.guard.allow_private
    }

    /// Sends `request`, and has `read` take what it needs from the answer, all within one deadline.
    pub async fn exchange<T, F: Future<Output = Result<T, Failure>>>(
        &self,
        request: Request,
        read: impl FnOnce(Response) -> F,
    ) -> Result<T, Failure> {
        // An address in the URL never reaches the resolver.
        match request.url().host() {
            Some(Host::Ipv4(address)) => self.guard.check(address.into())?,
            Some(Host::Ipv6(address)) => self.guard.check(address.into())?,
            Some(Host::Domain(_)) | None => {}
        }
        let build = || {
            Ok(Client::builder()
                .no_proxy()
                .redirect(redirect::Policy::none())
                .dns_resolver(self.guard)
                .pool_max_idle_per_host(1)
                .build()?)
        };
        let client = self.client.get_or_init(build).as_ref().map_err(Failure::clone)?;

        let _turn = self.turns.acquire().await;
        let deadline = self.clock.now() + PATIENCE;
        tokio::select! {
            biased;
            answer = async { read(client.execute(request).await?).await } => answer,
            () = self.clock.sleep_until(deadline) => Err(Failure::Timeout),
        }
    }
}

/// The body of `response`, unless it has more than `limit` bytes.
pub async fn body_within(mut response: Response, limit: usize) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > limit {
            return Err(Failure::TooLarge);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

#[cfg(test)]
mod tests {
    use super::{Failure, Guard};

    #[test]
    fn a_name_with_one_private_address_among_public_ones_is_refused() {
        let [public, private] = ["1.0.0.1:0", "10.0.0.1:0"].map(|text| text.parse().unwrap());
        let guard = Guard { allow_private: false };
        assert_eq!(guard.check_all(&[public]), Ok(()));
        assert_eq!(guard.check_all(&[public, private]), Err(Failure::Forbidden));
        assert_eq!(Guard { allow_private: true }.check_all(&[public, private]), Ok(()));
    }
}
