use super::get_connection::ConnectionView;
use crate::{
    calendar::{self, Credentials},
    ops::prelude::*,
    policy::webhook,
    store::{CalDavAccount, Errand},
    wire::{
        calendar::{EntryStatus, Interval},
        input::Text,
        secret::Secret,
        service_fact::ServiceFact,
    },
};

/// Connects the owner's `CalDAV` calendar, in place of any other, once it has answered. Busy times then
/// come from it too, and meetings go to it.
#[derive(Deserialize, JsonSchema)]
pub struct ConnectCalendar {
    /// That of one calendar, or of a server or account, to use all its calendars.
    url: String,
    username: Text<1, 256>,
    /// Best an app password. It is stored sealed, and never shown.
    password: Secret,
}

impl Operation for ConnectCalendar {
    const SPEC: Spec =
        Spec::named("connect_calendar").route(Method::Put, "/v1/calendar/caldav", 200);
    type Context = Call;
    type Output = ConnectionView;

    async fn run(self, cx: &Call) -> Result<ConnectionView> {
        let (url, services) = (webhook::url("url", &self.url)?, cx.services());
        if self.password.expose().len() > 1024 {
            return Err(Error::invalid("password", "expected at most 1024 bytes"));
        }
        let _ticket = services.calendar_reads.admit(cx.caller.owner)?;
        let credentials =
            Credentials { username: self.username.trim().to_owned(), password: self.password };
        let connection = calendar::discover(&services.egress, credentials, url).await;
        let connection = connection.map_err(|trouble| {
            Code::CalendarUnavailable
                .because(format!("url: that calendar cannot be used ({trouble})"))
        })?;

        cx.commit(move |tx, cx| {
            let (owner_id, now) = (cx.caller.owner, tx.now());
            let sealed = connection.seal(&cx.services.master_key, owner_id)?;
            let retry_at =
                tx.caldav_of(owner_id)?.and_then(|earlier| earlier.retry_at).map(|_| now);
            tx.shredding(|tx| {
                tx.save_caldav(&CalDavAccount {
                    owner_id,
                    sealed,
                    connected_at: now,
                    failures: 0,
                    last_error: None,
                    retry_at,
                })
            })?;
            tx.send_on(Errand::WriteCalendars);
            for entry in tx.entries_in(owner_id, Interval { start: now, end: Timestamp::NEVER })? {
                if entry.booking_id.is_some() && entry.status == EntryStatus::Confirmed {
                    tx.queue_caldav_write(owner_id, entry.id)?;
                }
            }
            let server = &connection.home.url.origin().ascii_serialization();
            tx.audit(
                cx.actor,
                owner_id,
                &[owner_id],
                &Fact::Service(ServiceFact::CalendarConnected { server }),
            )?;
            ConnectionView::load(tx, cx)
        })
        .await
    }
}
