//! The requests of `CalDAV` (RFC 4791) that read and write events.

use base64::{Engine, engine::general_purpose::STANDARD};
use reqwest::{
    Method, Request, StatusCode,
    header::{self, HeaderValue},
};
use url::Url;

use super::{
    Credentials,
    multistatus::{self, Resource},
};
use crate::{
    egress::{self, Egress, Failure},
    policy::limits::DAY,
    wire::{calendar::Interval, time::Timestamp},
};

const LARGEST_ANSWER: usize = 8 << 20;

/// Why a calendar could not be read or written. None of these quotes its server.
#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    #[error(transparent)]
    Unreachable(#[from] Failure),
    #[error("it refuses the username or password")]
    Refused,
    #[error("it answers HTTP {}", .0.as_u16())]
    Status(StatusCode),
    #[error("it would get the password unencrypted; use https")]
    Insecure,
    #[error("{0}")]
    Unreadable(&'static str),
}

pub(super) struct Dav<'a> {
    pub egress: &'a Egress,
    pub credentials: &'a Credentials,
}

pub(super) struct Answer {
    pub status: StatusCode,
    pub location: Option<String>,
    body: Vec<u8>,
}

impl Answer {
    fn refusal(&self) -> Trouble {
        if self.status == StatusCode::UNAUTHORIZED {
            Trouble::Refused
        } else {
            Trouble::Status(self.status)
        }
    }

    pub fn resources(&self) -> Result<Vec<Resource>, Trouble> {
        if self.status != StatusCode::MULTI_STATUS {
            return Err(self.refusal());
        }
        multistatus::parse(&self.body).ok_or(Trouble::Unreadable("its answer is not CalDAV"))
    }
}

impl Dav<'_> {
    /// The iCalendar objects in `calendar` that may touch `window`.
    pub async fn events(&self, calendar: &Url, window: Interval) -> Result<Vec<String>, Trouble> {
        // The server places all-day events in its own zone, which need not be the owner's.
        let [start, end] = [window.start - DAY, window.end + DAY]
            .map(|time: Timestamp| time.format("%Y%m%dT%H%M%SZ"));
        let query = format!(
            r#"<c:calendar-query xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">
                 <prop><c:calendar-data/></prop>
                 <c:filter><c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT">
                   <c:time-range start="{start}" end="{end}"/>
                 </c:comp-filter></c:comp-filter></c:filter>
               </c:calendar-query>"#
        );
        let mut found = self.ask("REPORT", calendar, "1", query).await?.resources()?;
        // Some servers also list the calendar itself.
        found.retain(|resource| resource.is_truncated || !resource.href.ends_with('/'));
        let objects =
            found.into_iter().map(|resource| resource.calendar_data).collect::<Option<_>>();
        objects.ok_or(Trouble::Unreadable("it leaves some events out"))
    }

    /// Stores an iCalendar object at `url` or, given none, deletes what is there.
    pub async fn write(&self, url: &Url, object: Option<String>) -> Result<(), Trouble> {
        let is_deletion = object.is_none();
        let mut request = self.request(
            if is_deletion { Method::DELETE } else { Method::PUT },
            url,
            "text/calendar; charset=utf-8",
        )?;
        *request.body_mut() = object.map(Into::into);
        let answer = self.send(request).await?;
        let is_done =
            answer.status.is_success() || is_deletion && answer.status == StatusCode::NOT_FOUND;
        if is_done { Ok(()) } else { Err(answer.refusal()) }
    }

    /// Sends the `WebDAV` `method` with an XML body.
    pub async fn ask(
        &self,
        method: &'static str,
        url: &Url,
        depth: &'static str,
        xml: String,
    ) -> Result<Answer, Trouble> {
        let mut request = self.request(
            method.parse().expect("a built-in method is a token"),
            url,
            "application/xml; charset=utf-8",
        )?;
        request.headers_mut().insert("depth", HeaderValue::from_static(depth));
        *request.body_mut() = Some(xml.into());
        self.send(request).await
    }

    fn request(
        &self,
        method: Method,
        url: &Url,
        content_type: &'static str,
    ) -> Result<Request, Trouble> {
        if url.scheme() != "https" && !self.egress.allows_private() {
            return Err(Trouble::Insecure);
        }
        let Credentials { username, password } = self.credentials;
        let basic =
            format!("Basic {}", STANDARD.encode(format!("{username}:{}", password.expose())));
        let mut request = Request::new(method, url.clone());
        request.headers_mut().extend([
            (header::AUTHORIZATION, basic.try_into().expect("base64 fits a header")),
            (header::CONTENT_TYPE, HeaderValue::from_static(content_type)),
        ]);
        Ok(request)
    }

    async fn send(&self, request: Request) -> Result<Answer, Trouble> {
        let read = async |response: reqwest::Response| {
            let location = response
                .headers()
                .get(header::LOCATION)
                .and_then(|to| to.to_str().ok())
                .map(str::to_owned);
            Ok(Answer {
                status: response.status(),
                location,
                body: egress::body_within(response, LARGEST_ANSWER).await?,
            })
        };
        Ok(self.egress.exchange(request, read).await?)
    }
}
