import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import test from "node:test";
import { startListable, list } from "../pip/support.js";
import {
  HOSTILE_NAME,
  HOSTILE_TEXT,
  PASSWORD,
  answer,
  assertPlain,
  befriend,
  button,
  cardWith,
  copyable,
  fill,
  follow,
  gone,
  inspectBoth,
  press,
  see,
  stage,
} from "./support.js";
import { openPage } from "./support/browser.js";
import { person } from "./support/scene.js";

const WHOLE = { fullPage: true };
const DAY = new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10);
const at = (hour) => `${DAY}T${String(hour).padStart(2, "0")}:00:00.000Z`;
const span = (from, until) => ({ start: at(from), end: at(until) });

const send = (caller, to, capability, payload = {}, fields = {}) =>
  caller.post("/v1/pip/send", { to: to.handle, capability, payload, ...fields }, 202);

/** The capability and payload of the last letter that reached `person` in an exchange. */
async function heard(person, { exchange_id }) {
  const { letters } = await person.owner.get(`/v1/pip/exchanges/${exchange_id}`);
  const last = letters.findLast(({ direction }) => direction === "inbound");
  return [last?.capability, last?.untrusted_content];
}

async function decide(card, name) {
  await press(card, name);
  await gone(button(card, name));
}

/** Ann, in Tokyo, and her friend Eve. */
async function friends(t) {
  const scene = await stage(t);
  const ann = await scene.person("ann", { timezone: "Asia/Tokyo" });
  const eve = await scene.person("eve");
  await befriend(ann, eve);
  return { ...scene, ann, eve };
}

test("requests, drafts and answers are decided on their cards", async (t) => {
  const { ann, eve, open } = await friends(t);
  const slots = [span(1, 2), span(4, 8)];
  const meeting = await send(eve.owner, ann, "scheduling.propose", { title: "Lunch", slots });
  const task = await send(eve.owner, ann, "task.delegate", {
    title: "Book a court",
    details: HOSTILE_TEXT,
    due: at(3),
  });
  const game = await send(eve.owner, ann, "playdate.propose", { title: "Chess" });
  const asked = await send(ann.owner, eve, "challenge.propose", { title: "Ten thousand steps" });
  await send(eve.owner, ann, "challenge.accept", {}, { in_reply_to: asked.exchange_id });
  await send(
    ann.assistant,
    eve,
    "task.accept",
    { note: "By Friday" },
    { in_reply_to: task.exchange_id },
  );
  const secret = "The violet heron sleeps behind the old boathouse every winter";
  await ann.owner.post("/v1/memories", { body: secret }, 201);
  const intro = await send(ann.assistant, eve, "intro.request", {
    person: "Dr Okafor",
    reason: secret,
  });

  const page = await open("/ui#/", { as: ann });
  const [lunch, court, chess, steps, okafor] = [
    "Lunch",
    "Book a court",
    "Chess",
    "Ten thousand steps",
    "Introduction request",
  ].map((text) => cardWith(page, text));
  await assertPlain(court.getByRole("group", { name: "Their words" }));
  await see(court.getByText(/12:00/));
  await see(court.getByRole("group", { name: "Your Bot's draft" }).getByText("By Friday"));
  await see(okafor.getByText("private memory"));
  await see(steps);
  assert.equal(await page.getByRole("checkbox").count(), 0);
  assert.equal(await button(chess, "Add a note").count(), 0);
  assert.equal(await steps.getByRole("button", { name: /Reject|Decline/ }).count(), 0);

  await press(lunch, "Confirm and book");
  await see(lunch.getByText("Choose one of the times first."));
  await lunch.getByRole("radio").last().check();
  await fill(lunch, { Ends: `${DAY}T14:00` });
  await press(lunch, "Add a note");
  await fill(lunch, { "Note to them": "See you" });
  await inspectBoth(page, "pip-cards", WHOLE);
  await decide(lunch, "Confirm and book");
  assert.deepEqual(await heard(eve, meeting), [
    "scheduling.confirm",
    { slot: span(4, 5), note: "See you" },
  ]);

  await decide(chess, "Decline");
  assert.deepEqual(await heard(eve, game), ["playdate.decline", {}]);
  await decide(steps, "Acknowledge");
  await decide(court, "Send “Task accepted”");
  assert.deepEqual(await heard(eve, task), ["task.accept", { note: "By Friday" }]);
  await press(okafor, "Edit");
  await fill(okafor, { Why: "" });
  await decide(okafor, "Send request");
  assert.deepEqual(await heard(eve, intro), ["intro.request", { person: "Dr Okafor" }]);

  const window = span(0, 9);
  const read = await send(eve.owner, ann, "scheduling.read", { window });
  await decide(cardWith(page, "Free-times request"), "Send my free times");
  assert.deepEqual(await heard(eve, read), [
    "scheduling.propose",
    { slots: [span(0, 4), span(5, 9)] },
  ]);

  await ann.owner.patch("/v1/me", { auto_share_availability: true });
  const { exchange_id } = await send(eve.owner, ann, "scheduling.read", { window });
  await send(
    eve.owner,
    ann,
    "scheduling.confirm",
    { slot: span(6, 7) },
    { in_reply_to: exchange_id },
  );
  await decide(cardWith(page, "Meeting confirmed by"), "Add to calendar");
  await follow(page, "Calendar");
  await see(page.getByText("Lunch"));
  await see(page.getByText(/(15|3):00.* – (16|4):00/));

  await page.evaluate(() => (location.hash = "#/approvals"));
  await see(page.getByText("Acknowledged by you"));
  await see(page.getByText("Cancelled: a newer card or answer took its place"));
  await follow(page, "Audit");
  await see(page.getByText("@ann.bot sent “Meeting confirmed” to @eve.bot."));
  assert.doesNotMatch(await page.getByRole("main").innerText(), /undefined|null|_/);
});

test("a friend is sent requests, muted and paused, and the key leaves the server", async (t) => {
  const { ann, eve, open } = await friends(t);
  await send(eve.owner, ann, "fusion.propose", { title: HOSTILE_TEXT.slice(0, 200) });
  const page = await open("/ui#/friends", { as: ann });
  const dialog = page.getByRole("dialog");
  await page.getByRole("button", { name: /Eve's Bot/ }).click();
  await press(page, "New request");
  await fill(dialog, { Title: "Tennis", From: `${DAY}T10:00`, Until: `${DAY}T11:00` });
  await press(dialog, "Offer another time");
  await inspectBoth(page, "pip-request");
  await answer(page, "Send");
  const { exchanges } = await eve.owner.get("/v1/pip/exchanges");
  assert.deepEqual(await heard(eve, exchanges[0]), [
    "scheduling.propose",
    { title: "Tennis", slots: [span(1, 2)] },
  ]);
  await see(page.getByText("Waiting for them"));

  await press(page, "New request");
  await dialog.getByLabel("Kind", { exact: true }).selectOption("Boundary");
  await dialog.getByLabel("Tasks").check();
  await answer(page, "Send", { Statement: "No chores, please" });
  await see(button(page, "Unmute"));
  await page.getByText("Fusion from @eve.bot").click();
  await assertPlain(page.getByRole("group", { name: "Their words" }));
  await inspectBoth(page, "pip-friends", WHOLE);
  await press(page, "Unmute");
  await gone(button(page, "Unmute"));
  await press(page, "Pause");
  await gone(button(page, "New request"));
  await press(page, "Resume");
  await see(button(page, "New request"));

  const { code } = await eve.owner.post("/v1/invites", {}, 201);
  await follow(page, "Invite a friend");
  for (const [secret, refusal] of [
    [code, "This invite is not from bots.example"],
    ["NoSuchCode", "This server is not linked with bots.example"],
  ]) {
    await fill(page, { "Invite link or code": `https://bots.example/i/${secret}` });
    await press(page, "See the invite");
    await press(dialog, "Try to join");
    await see(dialog.getByText(refusal));
    await answer(page, "Cancel");
  }

  await follow(page.getByRole("navigation"), "Account");
  await page.getByLabel("Auto-share my free times").check();
  await press(page.getByRole("region", { name: "Approving" }), "Save");
  await see(page.getByText("Saved"));
  assert.equal((await ann.owner.get("/v1/me")).auto_share_availability, true);
  await press(page, "Rotate now");
  await answer(page, "Rotate");
  await see(page.getByText("Epoch 2"));
  await inspectBoth(page, "pip-keys", WHOLE);

  const { x } = generateKeyPairSync("ed25519").publicKey.export({ format: "jwk" });
  await ann.owner.post("/v1/pip/keys/custody", { password: PASSWORD, new_public_key: x });
  await see(page.getByText("Your device holds your key."));
  await follow(page.getByRole("navigation"), "Approvals");
  await see(page.getByText("only botctl there can send this"));
  await press(page, "Accept");
  await see(page.getByRole("alert").getByText("this browser cannot sign"));
  await press(page, "Decline");
  await see(page.getByText("Closed. Nothing was sent"));
});

test("memories are kept in tiers, and an outside caller is let in and cut off", async (t) => {
  const { server, open } = await stage(t);
  const ann = await person(server, "ann");
  await ann.owner.post("/v1/memories", { body: HOSTILE_TEXT }, 201);
  const page = await open("/ui#/memories", { as: ann });
  const dialog = page.getByRole("dialog");
  const row = (text) => page.getByRole("listitem").filter({ hasText: text });
  for (const Memory of ["Write to ann@example.com", "Likes green tea"]) {
    await press(page, "Add a memory");
    await answer(page, "Save", { Memory });
  }
  await see(row("Write to").getByText("Locked (L0)"));
  assert.equal(await button(row("Write to"), "Change tier").count(), 0);
  await press(row("tea"), "Change tier");
  await dialog.getByLabel("Shareable (L2)").check();
  await answer(page, "Save");
  await press(row("tea"), "Edit");
  await answer(page, "Save", { Memory: "Likes black tea" });
  await see(row("black tea").getByText("Shareable (L2)"));
  await assertPlain(page.getByRole("main"));
  await inspectBoth(page, "pip-memories", WHOLE);
  await fill(page, { "Search memories": "BLACK" });
  await gone(row("Write to"));
  await press(row("tea"), "Forget");
  await answer(page, "Forget");
  await see(page.getByText("No memory matches"));
  await fill(page, { "Search memories": "" });
  await page.getByLabel("Show").selectOption("L0");
  await see(row("Write to"));
  await gone(row("id=hostile"));

  const visit = (hash) => page.evaluate((to) => (location.hash = to), hash);
  await visit(`#/bots/${ann.botId}`);
  await page.getByRole("combobox", { name: "Search memories" }).selectOption("Not offered");
  await press(page, "Save tools");
  await see(page.getByText("Tools saved"));
  const { tools } = await ann.owner.get(`/v1/bots/${ann.botId}/access-tokens`);
  assert.ok(!tools.offered.includes("recall"));
  await press(page, "New access token");
  await dialog.getByLabel("Leave a message").check();
  await answer(page, "Make a token", { Label: HOSTILE_NAME });
  const token = await copyable(page, "Access token");
  await answer(page, "I have saved it");
  await assertPlain(page.getByRole("region", { name: "Outside callers" }));
  await inspectBoth(page, "pip-tools", WHOLE);

  const params = { name: "leave_message", arguments: { text: HOSTILE_TEXT } };
  const call = () =>
    fetch(`${server.url}/v1/bots/${ann.botId}/mcp`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
    });
  assert.match(await (await call()).text(), /approval_required/);
  await visit("#/");
  const card = cardWith(page, "Outside call from");
  await assertPlain(card.getByRole("group", { name: "Their words" }));
  await inspectBoth(page, "pip-call");
  await decide(card, "Allow once");
  assert.match(await (await call()).text(), /delivered/);

  await visit(`#/bots/${ann.botId}`);
  await press(page.getByRole("region", { name: "Outside callers" }), "Revoke");
  await answer(page, "Revoke");
  await see(page.getByText("Nobody can call this Bot"));
  assert.equal((await call()).status, 401);
  await visit("#/audit");
  await see(page.getByText("An outside caller used “Leave a message” of @ann.bot."));
});

test("an invite of a linked server makes a friend who takes requests, and no chat", async (t) => {
  const [here, there] = [await startListable(t), await startListable(t)];
  await Promise.all([list(here, there), list(there, here)]);
  const [ann, eve] = [await person(here, "ann"), await person(there, "eve")];
  const { url } = await eve.owner.post("/v1/invites", {}, 201);
  const { page, faults } = await openPage(here, "/ui#/invites", { as: ann });
  t.after(() => page.context().close());
  await fill(page, { "Invite link or code": `Join me: ${url}` });
  await press(page, "See the invite");
  await inspectBoth(page, "pip-foreign");
  await answer(page, "Try to join");
  await page.getByRole("button", { name: /Another server/ }).click();
  await see(page.getByText("You can exchange requests, but not chat"));
  assert.equal(await page.getByText(/Start a chat|Auto-approve/).count(), 0);
  await press(page, "New request");
  await page.getByLabel("Kind", { exact: true }).selectOption("Playdate");
  await answer(page, "Send", { Title: "Chess" });
  await see(page.getByText("Waiting for them"));
  await inspectBoth(page, "pip-remote", WHOLE);
  assert.equal((await eve.owner.get("/v1/pip/exchanges")).exchanges.length, 1);
  assert.deepEqual(faults, []);
});
