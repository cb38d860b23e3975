use super::get_connection::ConnectionView;
use crate::{ops::prelude::*, wire::service_fact::ServiceFact};

/// Forgets the owner's `CalDAV` calendar and its password. The meetings that are in it stay there.
#[derive(Deserialize, JsonSchema)]
pub struct DisconnectCalendar {}

impl Operation for DisconnectCalendar {
    const SPEC: Spec = Spec::named("disconnect_calendar").delete("/v1/calendar/caldav");
    type Context = Call;
    type Output = ConnectionView;

    async fn run(self, cx: &Call) -> Result<ConnectionView> {
        cx.commit(|tx, cx| {
            let owner = cx.caller.owner;
            if tx.caldav_of(owner)?.is_some() {
                tx.shredding(|tx| tx.delete_caldav(owner))?;
                tx.audit(
                    cx.actor,
                    owner,
                    &[owner],
                    &Fact::Service(ServiceFact::CalendarDisconnected {}),
                )?;
            }
            Ok(ConnectionView::default())
        })
        .await
    }
}
