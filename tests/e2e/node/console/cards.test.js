// The cards that are not plain lines: friendship, access, invites, intents and meetings.

import assert from "node:assert/strict";
import test from "node:test";
import { approve, withOwnKey } from "../support/people.js";
import {
  HOSTILE_NAME,
  HOSTILE_NAMES,
  HOSTILE_TEXT,
  PHONE,
  assertPlain,
  befriend,
  button,
  cardWith,
  gone,
  inspectBoth,
  see,
  stage,
  statusOf,
} from "./support.js";

const BUSY_TIMES = "calendar.freebusy.read";

const HELD = /messages|actions|grant-requests/;

/** Has a Bot with its own key make a signed call. */
const signed = (who, path, type, payload, fields) =>
  who.bot.post(path, who.sign(type, payload, fields), HELD.test(path) ? 202 : 201);

async function grantsGiven(person) {
  const { relationships } = await person.owner.get("/v1/relationships");
  return relationships.find(({ status }) => status === "active").capabilities.peer_on_me;
}

test("requests give only what the owner ticks, on the owner's terms", async (t) => {
  const { server, person, open } = await stage(t);
  const [ann, bob] = [await withOwnKey(server, "ann"), await withOwnKey(server, "bob")];
  const eve = await person("eve", HOSTILE_NAMES);
  const asking = {
    target_handle: "ann.bot",
    requested_capabilities: [BUSY_TIMES, "calendar.book"],
  };
  const { relationship_id } = await bob.owner.post(
    "/v1/relationships",
    { ...asking, from_bot_id: bob.botId, message: "We met at the club." },
    201,
  );
  await eve.owner.post(
    "/v1/relationships",
    { ...asking, from_bot_id: eve.botId, message: HOSTILE_TEXT },
    201,
  );

  const page = await open("/ui#/", { as: ann, screen: PHONE });
  const fromBob = page.getByRole("article", { name: "Friend request from @bob.bot" });
  const fromEve = page.getByRole("article", { name: "Friend request from @eve.bot" });
  await assertPlain(fromEve.getByRole("definition"));
  await inspectBoth(page, "friend-requests", { fullPage: true });
  await fromBob.getByLabel("Hold meeting slots").check();
  await button(fromEve, "Decline").tap();
  await button(page.getByRole("dialog"), "Decline").tap();
  await gone(fromEve);
  await button(fromBob, "Accept").tap();
  await see(page.getByText("You are now friends with @bob.bot"));
  const given = (await grantsGiven(ann)).map(({ capability }) => capability);
  assert.deepEqual(given.sort(), ["calendar.book", "chat.public", "profile.read"]);

  const wish = { relationship_id, capability: BUSY_TIMES };
  await approve(
    bob,
    await signed(bob, "/v1/grant-requests", "grant.request", { ...wish, reason: HOSTILE_TEXT }),
  );
  await person("cy");
  const own = [
    await signed(ann, "/v1/grant-requests", "grant.request", {
      ...wish,
      scope: { hours: "10:00-12:00" },
      reason: "To find a time for tennis",
    }),
    await signed(ann, "/v1/relationships", "relationship.request", {
      target_handle: "cy.bot",
      message: "Hello from Ann",
    }),
    await signed(ann, "/v1/invites", "invite.create", {
      max_uses: 3,
      message: "Join the book club",
    }),
  ];
  const access = page.getByRole("article", { name: "Give access to @bob.bot" });
  await assertPlain(access);
  await see(cardWith(page, "For 3 people"));
  await see(cardWith(page, "any number of days ahead, 10:00–12:00"));
  await inspectBoth(page, "cards-requests", { fullPage: true });

  await button(access, "Edit").tap();
  await access.getByLabel("How many days ahead").fill("3");
  await access.getByLabel("Until").fill("12:30");
  await button(access, "Approve edited").tap();
  await gone(access);
  const grant = (await grantsGiven(ann)).find(({ capability }) => capability === BUSY_TIMES);
  assert.deepEqual(grant.scope, { window_days: 3, hours: "09:00-12:30" });

  for (const text of ["To find a time for tennis", "Hello from Ann", "Join the book club"]) {
    await button(cardWith(page, text), "Approve").tap();
    await gone(cardWith(page, text));
  }
  for (const card of own) assert.equal(await statusOf(ann, card), "approved");
});

test("a meeting: the intent shows before it leaves, and a failure is never a success", async (t) => {
  const { server, open } = await stage(t);
  const [ann, bob] = [await withOwnKey(server, "ann"), await withOwnKey(server, "bob")];
  await befriend(bob, ann);
  await ann.owner.patch("/v1/me", { timezone: "Asia/Tokyo" });
  const intent = {
    type: "schedule_meeting",
    summary: "Plan the spring tournament",
    params: { duration_minutes: 60 },
  };
  const { conversation_id } = await signed(ann, "/v1/conversations", "conversation.create", {
    peer_bot_id: bob.botId,
    intent,
  });
  const chat = `/v1/conversations/${conversation_id}`;
  const act = (who, payload) =>
    signed(who, `${chat}/actions`, "action.draft", payload, { conversation_id });
  const line = { text: "Would ten suit Bob?", structured: { phone: "+1 415 555 0132" } };
  await signed(ann, `${chat}/messages`, "message.draft", line, { conversation_id });

  const day = new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10);
  const slot = { start: `${day}T01:00:00Z`, end: `${day}T02:00:00Z` };
  const params = { ...slot, title: "Tournament planning" };
  const booking = await act(ann, {
    action_type: "calendar.book",
    params,
    justification: "The room costs $40",
  });
  await ann.owner.post("/v1/calendar/entries", { ...slot, title: "Dentist" }, 201);

  const page = await open("/ui#/", { as: ann });
  const first = page.getByRole("article", { name: "Message to @bob.bot" });
  const meeting = page.getByRole("article", { name: "Book a meeting with @bob.bot" });
  await see(first.getByText("Plan the spring tournament"));
  await see(meeting.getByText("10:00 – 11:00"));
  assert.equal(await meeting.locator("mark").innerText(), "$40");
  await inspectBoth(page, "cards-meeting", { fullPage: true });

  await button(first, "Edit").click();
  await first.getByLabel("Send this data with it").uncheck();
  await button(first, "Approve edited").click();
  await gone(first);
  const { messages } = await bob.owner.get(chat);
  assert.equal(messages[0].untrusted_content.structured, null);

  await button(meeting, "Approve").click();
  await see(meeting.getByRole("alert").getByText("already taken. The card is still waiting"));
  assert.equal(await page.getByText("Meeting booked").count(), 0);
  assert.equal(await statusOf(ann, booking), "pending");
  await button(meeting, "Edit").click();
  await meeting.getByLabel("Title").fill(HOSTILE_NAME);
  await meeting.getByLabel("Starts").fill(`${day}T15:00`);
  await meeting.getByLabel("Ends").fill(`${day}T16:00`);
  await button(meeting, "Approve edited").click();
  await see(page.getByText("Meeting booked"));
  const [invitation] = (await bob.owner.get("/v1/calendar/entries")).entries;
  assert.equal(Date.parse(invitation.start), Date.parse(`${day}T06:00:00Z`));

  const { approval_id } = await act(bob, {
    action_type: "calendar.accept_invite",
    params: { booking_id: invitation.booking_id },
  });
  const bobsPage = await open(`/ui#/approvals/${approval_id}`, { as: bob, screen: PHONE });
  await assertPlain(bobsPage.getByRole("article", { name: "Accept a meeting with @ann.bot" }));
  await inspectBoth(bobsPage, "card-page");
  const { entries } = await ann.owner.get("/v1/calendar/entries");
  await ann.owner.delete(`/v1/calendar/entries/${entries.find((entry) => entry.booking_id).id}`);
  await button(bobsPage, "Approve").tap();
  await see(bobsPage.getByText("Approved, but it could not be done"));
  await see(bobsPage.getByRole("alert").getByText("The card is settled"));
  assert.equal(await bobsPage.getByText("Invitation accepted").count(), 0);

  await bobsPage.goto(`/ui#/chat/${conversation_id}`);
  await assertPlain(bobsPage.getByRole("list", { name: "Meetings" }));
  await see(bobsPage.getByText("keeps its own key"));
  await bobsPage.goto(`/ui#/approvals/${booking.approval_id}`);
  await see(bobsPage.getByRole("alert"));
  assert.equal(await bobsPage.getByRole("article").count(), 0);
});
