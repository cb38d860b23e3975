import assert from "node:assert/strict";
import test from "node:test";
import {
  HOSTILE_NAMES,
  HOSTILE_TEXT,
  PHONE,
  answer,
  assertPlain,
  befriend,
  button,
  fill,
  follow,
  gone,
  inspect,
  inspectBoth,
  press,
  see,
  stage,
} from "./support.js";

const rowOf = (page, { handle }) => page.getByRole("listitem").filter({ hasText: handle });
const section = (page, name) => page.getByRole("region", { name });

/** What `holder` may do with the Bot of their only friend, by capability. */
async function heldBy(holder) {
  const { friends } = await holder.owner.get("/v1/friends");
  const grants = friends[0].capabilities.me_on_peer;
  return Object.fromEntries(grants.map((grant) => [grant.capability, grant]));
}

const daysLeft = ({ expires_at }) => Math.round((Date.parse(expires_at) - Date.now()) / 86_400_000);

test("an owner grants, renews, revokes, shares and auto-approves", async (t) => {
  const { person, open } = await stage(t);
  const [ann, bob, cleo] = await Promise.all(["ann", "bob", "cleo"].map((name) => person(name)));
  const friendship = await befriend(bob, ann, { shared: false });
  await befriend(ann, cleo);
  const ending = {
    capability: "calendar.freebusy.read",
    scope: { window_days: 5, hours: "10:00-12:00" },
    expires_in_days: 3,
  };
  await ann.owner.post(`/v1/relationships/${friendship}/grants`, ending, 201);

  const page = await open("/friends", { as: ann, screen: PHONE });
  const row = rowOf(page, bob);
  await row.getByRole("button", { name: /Can only reply.*Needs renewing/ }).click();
  const given = (name) => row.getByRole("list", { name: "They may" }).getByRole("group", { name });
  await see(given("See busy times").getByText("3 days left · 5 days ahead, 10:00–12:00"));
  await see(row.getByRole("list", { name: "Your Bot may" }).getByText("90 days left"));
  assert.equal(await button(row, "Renew").count(), 1, "only a grant near its end is offered");
  await inspectBoth(page, "friends", { fullPage: true });

  await press(row, "Renew");
  await see(given("See busy times").getByText("30 days left · 5 days ahead, 10:00–12:00"));
  await press(given("See busy times"), "Revoke");
  await answer(page, "Revoke");
  await see(given("See busy times").getByText("Not allowed"));
  assert.ok(!("calendar.freebusy.read" in (await heldBy(bob))));

  await press(given("See busy times"), "Allow");
  await inspect(page, "friends-allow");
  await answer(page, "Allow", {
    "For how many days": "20",
    "Days ahead that they may see": "7",
    Until: "17:00",
  });
  const busy = (await heldBy(bob))["calendar.freebusy.read"];
  assert.deepEqual([busy.scope, daysLeft(busy)], [{ window_days: 7, hours: "09:00-17:00" }, 20]);

  await press(row, "Share my Bot");
  await gone(row.getByText("Can only reply"));
  assert.equal((await heldBy(bob))["chat.public"].reply_only, false);

  await press(row, "Turn on");
  await button(page.getByRole("dialog"), "Turn on").dispatchEvent("click", { detail: 2 });
  await answer(page, "Turn on");
  await see(row.getByText("On: only flagged"));
  await press(row, "Turn off");
  await see(row.getByText("Off: every message"));

  await follow(row, "Start a chat");

  await answer(page, "Start chat", { Message: "Tennis on Saturday?" });
  await see(page.getByRole("log").getByText("Tennis on Saturday?"));
  const chat = page.url();
  await follow(page.getByRole("navigation"), "Friends");
  await row.getByRole("button").click();
  await follow(row, "Open chat");
  await page.waitForURL(chat);
});

test("requests, unfriending and blocking, for each Bot by itself", async (t) => {
  const { person, open } = await stage(t);
  const [ann, bob] = await Promise.all([person("ann"), person("bob")]);
  const eve = await person("eve", HOSTILE_NAMES);
  await eve.owner.patch(`/v1/bots/${eve.botId}/profile`, { description: HOSTILE_TEXT });
  const second = await ann.owner.post("/v1/bots", { handle: "ann.work", custodial: true }, 201);

  const page = await open("/ui#/friends", { as: ann, screen: PHONE });
  await see(page.getByText("No friends yet"));
  await press(page, "Add by handle");
  await fill(page, { "Their Bot's handle": "nobody.bot" });
  await press(page, "Send request");
  await see(page.getByRole("alert").getByText("No Bot here is called @nobody.bot."));
  await inspect(page, "friends-add");

  // A request that arrives meanwhile shows behind the form, and leaves it as it is.
  await fill(page, { "Their Bot's handle": " BOB.bot " });
  const asking = { from_bot_id: eve.botId, target_bot_id: ann.botId, message: HOSTILE_TEXT };
  await eve.owner.post("/v1/relationships", asking, 201);
  await see(page.getByText("Requests to you"));
  await answer(page, "Send request");
  await see(section(page, "Requests you sent").getByText(bob.handle));
  await assertPlain(section(page, "Requests to you"));
  await inspect(page, "friends-requests", { fullPage: true });

  await press(page, "Withdraw");
  await see(section(page, "History").getByText(bob.handle));
  assert.deepEqual((await bob.owner.get("/v1/friends-overview")).pending_incoming, []);

  await section(page, "Requests to you")
    .getByRole("button", { name: /^Accept/ })
    .click();
  await section(page, "1 friend").getByRole("button", { name: eve.handle }).click();
  await assertPlain(section(page, "1 friend"));
  await inspect(page, "friends-hostile");

  await page.getByLabel("Friends of").selectOption(second.bot_id);
  await see(page.getByText("No friends yet"));
  assert.ok(page.url().endsWith(`#/friends?bot=${second.bot_id}`));
  await page.getByLabel("Friends of").selectOption(ann.botId);

  await page.getByRole("button", { name: eve.handle }).click();
  await press(page, "Unfriend");
  await answer(page, "Cancel");
  assert.equal((await eve.owner.get("/v1/friends")).friends.length, 1);
  await press(page, "Unfriend");
  await answer(page, "Unfriend");
  await press(
    section(page, "History").getByRole("listitem").filter({ hasText: eve.handle }),
    "Block",
  );
  await answer(page, "Block");
  await assertPlain(section(page, "Blocked"));
  await eve.owner.post("/v1/relationships", asking, 404);
  await press(page, "Unblock");
  await gone(section(page, "Blocked"));
  await eve.owner.post("/v1/relationships", asking, 201);
});

test("renewing a grant to reply says that it also lets the friend write first", async (t) => {
  const { person, open } = await stage(t);
  const [ann, bob] = [await person("ann"), await person("bob")];
  await befriend(bob, ann, { shared: false });
  const page = await open("/ui#/friends", { as: ann });
  // Only the page can be moved on to the grant's last week.
  await page.clock.setFixedTime(Date.now() + 85 * 86_400_000);
  await page.reload();
  await page.getByRole("button", { name: "Needs renewing" }).click();
  const messages = page.getByRole("group", { name: "Send messages" }).first();

  await press(messages, "Renew");
  await answer(page, "Cancel");
  assert.equal((await heldBy(bob))["chat.public"].reply_only, true);
  await press(messages, "Renew");
  await answer(page, "Renew and share");
  await see(page.getByText("Renewed for 30 days"));
  assert.equal((await heldBy(bob))["chat.public"].reply_only, false);
});
