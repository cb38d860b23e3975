//! Finding an account's calendars from whichever of its URLs a person has (RFC 6764).

use reqwest::StatusCode;
use url::Url;

use super::{
    Collection, Connection, Credentials,
    dav::{Dav, Trouble},
    multistatus::Resource,
};
use crate::egress::Egress;

const MOST_CALENDARS: usize = 20;
const MOST_REDIRECTS: usize = 3;

const PROPERTIES: &str = r#"<propfind xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><prop>
    <resourcetype/><displayname/><current-user-principal/><current-user-privilege-set/>
    <c:calendar-home-set/><c:supported-calendar-component-set/>
</prop></propfind>"#;

const NO_CALENDAR: Trouble = Trouble::Unreadable("it shows no calendar that holds events");

/// The calendar at `url` or, if that is a server or an account, all the calendars there.
pub async fn discover(
    egress: &Egress,
    credentials: Credentials,
    url: Url,
) -> Result<Connection, Trouble> {
    let dav = Dav { egress, credentials: &credentials };
    let found = match describe(&dav, url.clone()).await {
        Err(Trouble::Status(_) | Trouble::Unreadable(_)) if url.path() == "/" => {
            describe(&dav, resolve(&url, "/.well-known/caldav")?).await
        }
        found => found,
    };
    let (mut url, mut found) = found?;
    let calendars = if found.holds_events {
        vec![Collection { url, name: found.name }]
    } else if found.is_calendar {
        return Err(NO_CALENDAR);
    } else {
        if let Some(principal) = found.principal.as_ref().filter(|_| found.home.is_none()) {
            (url, found) = describe(&dav, resolve(&url, principal)?).await?;
        }
        list(&dav, resolve(&url, &found.home.ok_or(NO_CALENDAR)?)?).await?
    };
    let mut calendars = calendars.into_iter();
    Ok(Connection {
        home: calendars.next().ok_or(NO_CALENDAR)?,
        others: calendars.collect(),
        credentials,
    })
}

/// The calendars in an account's `home`, in the order of their URLs, with those that can be
/// written first.
async fn list(dav: &Dav<'_>, home: Url) -> Result<Vec<Collection>, Trouble> {
    let (home, inside) = propfind(dav, home, "1").await?;
    let mut found: Vec<_> = inside.into_iter().filter(|found| found.holds_events).collect();
    if found.len() > MOST_CALENDARS {
        return Err(Trouble::Unreadable("it has more than 20 calendars; give the URL of one"));
    }
    found.sort_by(|a, b| (a.is_read_only, &a.href).cmp(&(b.is_read_only, &b.href)));
    found
        .into_iter()
        .map(|found| Ok(Collection { url: resolve(&home, &found.href)?, name: found.name }))
        .collect()
}

async fn describe(dav: &Dav<'_>, url: Url) -> Result<(Url, Resource), Trouble> {
    let (url, resources) = propfind(dav, url, "0").await?;
    Ok((url, resources.into_iter().next().ok_or(NO_CALENDAR)?))
}

/// The resources at `url`, and where that turned out to be. Each hop passes the guard anew.
async fn propfind(
    dav: &Dav<'_>,
    mut url: Url,
    depth: &'static str,
) -> Result<(Url, Vec<Resource>), Trouble> {
    for _ in 0..=MOST_REDIRECTS {
        let answer = dav.ask("PROPFIND", &url, depth, PROPERTIES.to_owned()).await?;
        match answer.location.as_ref().filter(|_| answer.status.is_redirection()) {
            Some(location) => url = resolve(&url, location)?,
            None => return Ok((url, answer.resources()?)),
        }
    }
    Err(Trouble::Status(StatusCode::LOOP_DETECTED))
}

/// `href`, as the server at `base` meant it. It may be on another host, as at iCloud, but never
/// less secure.
fn resolve(base: &Url, href: &str) -> Result<Url, Trouble> {
    let url = base.join(href).map_err(|_| Trouble::Unreadable("it gives a malformed URL"))?;
    if url.scheme() == "https" || url.scheme() == base.scheme() {
        Ok(url)
    } else {
        Err(Trouble::Insecure)
    }
}
