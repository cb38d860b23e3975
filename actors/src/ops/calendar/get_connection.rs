use crate::{calendar::Connection, ops::prelude::*};

/// Says whether the owner has connected a `CalDAV` calendar, and whether meetings are reaching it. Only
/// the owner, signed in, can connect one.
#[derive(Deserialize, JsonSchema)]
pub struct GetCalendarConnection {}

#[derive(Default, Serialize, JsonSchema)]
pub struct ConnectionView {
    connected: bool,
    username: Option<String>,
    /// Each makes the owner busy. The first gets their meetings.
    calendars: Vec<CalendarView>,
    connected_at: Option<Timestamp>,
    /// Changes to meetings that the calendar has yet to take. They are tried until it does.
    pending_writes: usize,
    /// Why the last of those tries failed.
    last_error: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct CalendarView {
    url: String,
    name: Option<String>,
}

impl ConnectionView {
    pub fn load(db: &mut Db, cx: &Scope) -> Result<Self> {
        let Some((connection, account)) =
            Connection::of(db, &cx.services.master_key, cx.caller.owner)?
        else {
            return Ok(Self::default());
        };
        let calendars = connection
            .calendars()
            .map(|found| CalendarView { url: found.url.to_string(), name: found.name.clone() });
        Ok(Self {
            connected: true,
            calendars: calendars.collect(),
            username: Some(connection.credentials.username),
            connected_at: Some(account.connected_at),
            pending_writes: db.caldav_writes(account.owner_id)?.len(),
            last_error: account.last_error,
        })
    }
}

impl Operation for GetCalendarConnection {
    const SPEC: Spec = Spec::named("get_calendar_connection")
        .get("/v1/calendar/caldav")
        .tool(Effect::Reads)
        .account_wide();
    type Context = Call;
    type Output = ConnectionView;

    async fn run(self, cx: &Call) -> Result<ConnectionView> {
        cx.read(ConnectionView::load).await
    }
}
