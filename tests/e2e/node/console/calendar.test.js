import assert from "node:assert/strict";
import test from "node:test";
import { SDK, connect } from "../support/mcp.js";
import { approve } from "../support/people.js";
import {
  HOSTILE_NAME,
  HOSTILE_TEXT,
  PHONE,
  answer,
  assertPlain,
  befriend,
  fill,
  gone,
  inspectBoth,
  press,
  see,
  stage,
} from "./support.js";
import { neighbour } from "./support/neighbour.js";

const YEAR = new Date().getFullYear() + 1;

const CALENDAR = `<multistatus xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><response>
  <href>/work/</href><propstat><status>HTTP/1.1 200 OK</status><prop>
  <resourcetype><collection/><c:calendar/></resourcetype><displayname>Work &lt;i&gt;</displayname>
  </prop></propstat></response></multistatus>`;

function calendarServer({ method, headers }) {
  if (headers.authorization !== `Basic ${btoa("ann:app password")}`) return [401];
  return [207, method === "PROPFIND" ? CALENDAR : '<multistatus xmlns="DAV:"/>'];
}

async function book(t, organiser, guest, title, day) {
  const { call } = await connect(t, SDK, organiser.connector);
  const opening = {
    friend: guest.handle,
    text: `Shall we meet on ${day}?`,
    intent: "schedule_meeting",
  };
  const { conversation_id, message } = await call("start_conversation", opening);
  await approve(organiser, message);
  const params = { title, start: `${day}T13:00:00Z`, end: `${day}T14:00:00Z` };
  const action = { conversation_id, action_type: "calendar.book", params };
  await approve(organiser, await call("draft_action", action));
}

const entriesOf = async ({ owner }) => (await owner.get("/v1/calendar/entries")).entries;

test("entries and meetings are kept on the owner's clock, and a calendar is connected", async (t) => {
  const dav = await neighbour(t, calendarServer);
  const { person, open } = await stage(t, dav.serverOptions);
  const ann = await person("ann", { timezone: "America/New_York" });
  const [ben, eve] = [await person("ben"), await person("eve", { display_name: HOSTILE_NAME })];
  await befriend(ann, eve);
  await befriend(ann, ben);
  const page = await open("/ui#/calendar", { as: ann, screen: PHONE, timezoneId: "Asia/Tokyo" });
  const dialog = page.getByRole("dialog");
  const row = (hasText) => page.getByRole("listitem").filter({ hasText });
  await see(page.getByText("Nothing is planned"));

  await press(page, "Add an entry");
  await fill(dialog, { Title: "Dentist", Place: "Elm Street", Starts: `${YEAR}-07-01T22:30` });
  await inspectBoth(page, "calendar-add");
  await answer(page, "Add");
  await see(row("Dentist").getByText("22:30 – 23:30"));
  await see(page.getByRole("heading", { name: / 1 Jul/ }));
  assert.equal((await entriesOf(ann))[0].start, `${YEAR}-07-02T02:30:00.000Z`);

  await press(row("Dentist"), "Edit");
  await fill(dialog, { Ends: `${YEAR}-07-01T20:00` });
  await press(dialog, "Save");
  await see(dialog.getByText("The end must be after the start."));
  await answer(page, "Save", { Place: "", Starts: `${YEAR}-07-01T18:00` });
  await see(row("Dentist").getByText("18:00 – 20:00"));
  assert.equal((await entriesOf(ann))[0].location, null);

  await book(t, ann, ben, "Tennis", `${YEAR}-07-01`);
  await book(t, eve, ann, HOSTILE_TEXT, `${YEAR}-07-03`);
  await see(row("Tennis").getByText("Meeting with @ben.bot (Ben)"));
  await assertPlain(row("Invitation").locator("strong"));
  await assertPlain(row("Invitation").getByText("Meeting with @eve.bot"));

  await press(page, "Connect a calendar");
  await fill(dialog, { Address: `${dav.url}/work/`, Username: "ann", "App password": "wrong" });
  await press(dialog, "Connect");
  await see(dialog.getByRole("alert").getByText(/^That calendar .* password/));
  await answer(page, "Connect", { "App password": "app password" });
  await see(page.getByText("Work <i>"));
  await inspectBoth(page, "calendar", { fullPage: true });
  await press(page, "Disconnect");
  await answer(page, "Disconnect");
  await see(page.getByRole("button", { name: "Connect a calendar" }));

  await press(row("Tennis"), "Edit");
  await answer(page, "Save", { Place: "Court 2" });
  await see(row("Tennis").getByText("Court 2"));
  for (const [entry, action] of [
    ["Invitation", "Decline"],
    ["Tennis", "Call off"],
    ["Dentist", "Delete"],
  ]) {
    await press(row(entry), action);
    await answer(page, action);
    await gone(row(entry));
  }
  assert.equal((await entriesOf(ben))[0].status, "cancelled");

  const trip = { title: "Trip", start: "2020-03-01T12:00:00Z", end: "2020-03-04T12:00:00Z" };
  await ann.owner.post("/v1/calendar/entries", trip, 201);
  await page.getByRole("link", { name: "Show earlier" }).click();
  await see(row("Trip").getByText(/4 Mar 2020/));
});
