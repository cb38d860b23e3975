//! The rules of OAuth 2.1: where a person may be sent, what a token is for, and PKCE.

use base64::Engine;
use url::{Host, Url};

use crate::wire::{key::BASE64URL, secret};

/// Whether `url` names a loopback address.
pub fn is_this_machine(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

/// `text` as a URL that a code may be sent to: by HTTPS, or to the person's own machine.
pub fn private_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| {
        (url.scheme() == "https" || (url.scheme() == "http" && is_this_machine(url)))
            && url.fragment().is_none()
            && url.username().is_empty()
            && url.password().is_none()
    })
}

/// Whether a client that `registered` one redirect URI may use the one that it `asked` for. They must
/// be the same, but for the port on loopback, which a program picks as it starts.
pub fn is_same_redirect(registered: &str, asked: &str) -> bool {
    let portless = |text| {
        let mut url = private_url(text).filter(|url| url.scheme() == "http")?;
        url.set_port(None).ok().map(|()| url)
    };
    registered == asked || portless(registered).is_some_and(|url| Some(url) == portless(asked))
}

/// What the tokens of the server at `origin` are for.
pub fn resource(origin: &str) -> String {
    format!("{origin}/mcp")
}

/// Whether `named` is that. Some clients name the whole server, or add a slash.
pub fn is_resource_of(origin: &str, named: &str) -> bool {
    Url::parse(named).is_ok_and(|named| {
        Url::parse(origin).is_ok_and(|own| own.origin() == named.origin())
            && matches!(named.path().trim_end_matches('/'), "" | "/mcp")
            && named.query().or(named.fragment()).is_none()
    })
}

/// Whether `text` has the form of an S256 challenge.
pub fn is_challenge(text: &str) -> bool {
    BASE64URL.decode(text).is_ok_and(|digest| digest.len() == 32)
}

/// Whether `challenge` was made from `verifier`, and that is too long to guess.
pub fn verifies(verifier: &str, challenge: &str) -> bool {
    (43..=128).contains(&verifier.len())
        && BASE64URL.decode(challenge).is_ok_and(|digest| digest == secret::fingerprint(verifier))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_example_of_rfc_7636_verifies() {
        let challenge = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";
        assert!(is_challenge(challenge));
        assert!(verifies("dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk", challenge));
        assert!(!verifies(challenge, challenge));
    }

    #[test]
    fn only_a_loopback_port_may_differ_in_a_redirect() {
        let local = "http://127.0.0.1/back";
        assert!(is_same_redirect(local, "http://127.0.0.1:5173/back"));
        for other in [
            "http://localhost/back",
            "http://127.0.0.1/back/",
            "http://127.0.0.1/back?x",
            "http://127.0.0.1:80@a.example/back",
        ] {
            assert!(!is_same_redirect(local, other), "{other}");
        }
        for other in ["https://a.example:8443/back", "https://A.example/back"] {
            assert!(!is_same_redirect("https://a.example/back", other), "{other}");
        }
    }

    #[test]
    fn a_resource_is_this_servers_mcp_in_any_spelling_and_nothing_else() {
        let is_own = |named| is_resource_of("https://a.example", named);
        let own = ["https://a.example/mcp", "HTTPS://A.example:443/mcp/", "https://a.example"];
        assert_eq!(own.map(is_own), [true; 3]);
        let others = [
            "http://a.example/mcp",
            "https://a.example.b.example/mcp",
            "https://a.example/a2a",
            "https://a.example/mcp#x",
            "mcp",
        ];
        assert_eq!(others.map(is_own), [false; 5]);
    }
}
