//! A server on loopback that takes pushes and is one CalDAV calendar.

use std::{
    cell::{Cell, RefCell},
    io,
    rc::Rc,
};

use actix_web::rt::spawn;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

/// The setting without which nothing is sent to loopback.
pub const ALLOW_PRIVATE: (&str, &str) = ("WEBHOOK_ALLOW_PRIVATE", "1");

const CALENDAR: &str = "<href>/calendar/</href><propstat><prop>
<resourcetype><collection/><c:calendar/></resourcetype>
<displayname>canary-calendar-name</displayname></prop></propstat>";

const EVENT: &str = "<href>/calendar/canary-remote-file.ics</href><propstat><prop>
<c:calendar-data>BEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:canary-remote-uid
DTSTART:20270111T140000Z
DTEND:20270111T150000Z
SUMMARY:canary-remote-title
LOCATION:canary-remote-location
ATTENDEE:mailto:canary-remote-attendee@example.org
END:VEVENT
END:VCALENDAR
</c:calendar-data></prop></propstat>";

#[derive(Debug, Clone, Copy, Default)]
pub enum Mood {
    #[default]
    Willing,
    /// Answers 400, and quotes the whole request.
    Quoting,
    /// Closes the connection with no answer.
    Mute,
}

#[derive(Default)]
pub struct Outside {
    origin: String,
    pub mood: Cell<Mood>,
    /// Whether it treats a `PUT` as [`Mood::Quoting`] does.
    pub refuses_writes: Cell<bool>,
    /// Each request, whole.
    pub heard: RefCell<Vec<String>>,
}

impl Outside {
    /// It serves until the story ends.
    pub async fn start() -> Rc<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let outside = Rc::new(Self { origin, ..Self::default() });
        let server = outside.clone();
        spawn(async move {
            while let Ok((connection, _)) = listener.accept().await {
                spawn(server.clone().serve(connection));
            }
        });
        outside
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.origin)
    }

    async fn serve(self: Rc<Self>, connection: TcpStream) -> io::Result<()> {
        let (mut connection, mut request) = (BufReader::new(connection), String::new());
        while !request.ends_with("\r\n\r\n") {
            if connection.read_line(&mut request).await? == 0 {
                return Ok(());
            }
        }
        let length = request.lines().find_map(|line| line.strip_prefix("content-length: "));
        let length = length.map_or(0, |length| length.parse().unwrap());
        (&mut connection).take(length).read_to_string(&mut request).await?;
        self.heard.borrow_mut().push(request.clone());

        let (status, body) = match (self.mood.get(), request.split(' ').next()) {
            (Mood::Mute, _) => return Ok(()),
            (Mood::Quoting, _) => (400, request),
            (Mood::Willing, Some("PUT")) if self.refuses_writes.get() => (400, request),
            (Mood::Willing, Some("PROPFIND")) => (207, multistatus(CALENDAR)),
            (Mood::Willing, Some("REPORT")) => (207, multistatus(EVENT)),
            (Mood::Willing, _) => (200, String::new()),
        };
        let head = format!("HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length");
        connection.write_all(format!("{head}: {}\r\n\r\n{body}", body.len()).as_bytes()).await
    }
}

fn multistatus(response: &str) -> String {
    let spaces = r#"xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav""#;
    format!("<multistatus {spaces}><response>{response}</response></multistatus>")
}
