//! Making the files, webhooks, calendars and meetings that the rows of the table name.

use super::Side;
use crate::{
    guards::errands::{attach, book, file, hour_on, meeting_chat, share_busy_times, upload},
    kit::*,
};

impl Side<'_> {
    /// Those that take no friend.
    pub(super) async fn add_services(&mut self) {
        let (me, outside) = (self.person.clone(), &self.stage.outside);
        self.ids.extend([("$hook", outside.url("/hook")), ("$dav", outside.url("/calendar/"))]);
        if self.needs(&["webhook"]) {
            let path = format!("/v1/bots/{}/webhook", me.bot);
            me.login.rest("PUT", &path, json!({ "url": outside.url("/earlier") })).await.ok();
        }
        if self.needs(&["/caldav", "calendar_connection"]) {
            let account = json!({ "url": self.ids["$dav"], "username": "me", "password": "mine" });
            me.login.rest("PUT", "/v1/calendar/caldav", account).await.ok();
        }
        if self.needs(&["$entry"]) {
            let entry = self.post("/v1/calendar/entries", hour_on(6, "Dentist")).await;
            self.keep("$entry", &entry["id"]);
        }
        if self.needs(&["$spare"]) {
            let spare = upload(&me, file("spare.txt", "Hello")).await;
            self.keep("$spare", &spare["id"]);
            self.keep("$digest", &spare["sha256"]);
        }
    }

    pub(super) async fn add_dealings_with(&mut self, friend: &Person) {
        let me = self.person.clone();
        if self.needs(&["$shown"]) {
            let shown = upload(&me, file("shown.txt", "Mine")).await;
            attach(&me, friend, &shown).await;
            self.keep("$shown", &shown["id"]);
        }
        if self.needs(&["$received"]) {
            let received = upload(friend, file("received.txt", "Theirs")).await;
            friend.decides(&attach(friend, &me, &received).await, "approved").await.ok();
            self.keep("$received", &received["id"]);
        }
        if !self.needs(&["$meeting", "$action"]) {
            return;
        }
        let chat = meeting_chat(&me, friend).await;
        self.keep("$meeting", &chat);
        share_busy_times(friend, &self.ids["$relationship"]).await;
        if self.needs(&["$action"]) {
            self.keep("$action", &book(&me, &chat, hour_on(7, "Review")).await["approval_id"]);
        }
        if self.needs(&["$booking"]) {
            let held = book(friend, &chat, hour_on(8, "Planning")).await;
            let booked = friend.decides(&held, "approved").await.ok();
            self.keep("$booking", &booked["result"]["booking_id"]);
        }
    }
}
