import assert from "node:assert/strict";
import test from "node:test";
import {
  HOSTILE_NAME,
  HOSTILE_NAMES,
  HOSTILE_TEXT,
  PHONE,
  answer,
  assertPlain,
  befriend,
  button,
  clipboard,
  draftInRoom,
  fill,
  follow,
  gone,
  inspect,
  inspectBoth,
  press,
  room,
  sayInRoom,
  see,
  stage,
} from "./support.js";

const log = (page) => page.getByRole("log");
const line = (page, text) => log(page).locator(".bubble").filter({ hasText: text });
const tab = (page, name) => follow(page.getByRole("navigation", { name: "This room" }), name);
const members = (page) => page.getByRole("list", { name: "Members" }).getByRole("listitem");
const numbers = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);

async function enter(page, key) {
  await fill(page, { "Six digits or a link": key });
  await press(page, "Join");
}

test("a lead makes a room, lets people in and moderates it", async (t) => {
  const { person, open } = await stage(t);
  const [ann, bob, cleo] = await Promise.all(["ann", "bob", "cleo"].map((name) => person(name)));
  const page = await open("/ui#/rooms", { as: ann });
  await see(page.getByText("No rooms yet"));
  await inspect(page, "rooms");
  await press(page, "New room");
  await answer(page, "Create room", { Name: "Board games", Topic: "Thursdays at the library" });
  await follow(page, "Make a link");
  await press(page, "New link");
  await answer(page, "Create link", { "Most uses": "10" });
  await page.getByAltText("QR code").evaluate((image) => image.decode());
  await press(page.getByRole("dialog"), "Copy");
  const ticket = await clipboard(page);
  await inspect(page, "room-link");
  await answer(page, "I have saved it");

  // Joins reload the page, and must leave a half-written note alone.
  await fill(page, { "Note for every member": "Bring a game" });
  const join = (who, status) => who.owner.post("/v1/face-rooms/join-invite", { ticket }, status);
  const path = `/v1/face-rooms/${(await join(bob)).room_id}`;
  await join(cleo);
  await see(page.getByText("2 of 10 used"));
  await press(page, "Save note");
  await see(page.getByText("Note from the lead"));
  await page.getByLabel("Announcements only").check();
  await fill(page, { Name: "Game night", "Most members": "12" });
  await press(page, "Save settings");
  await see(page.getByRole("heading", { name: "Game night" }));
  const { note, max_members, announce_only } = await bob.owner.get(path);
  assert.deepEqual([note, max_members, announce_only], ["Bring a game", 12, true]);

  const bobs = await open(page.url(), { as: bob, screen: PHONE });
  await see(bobs.getByText("Only the lead writes in this room."));
  assert.equal(await bobs.getByRole("link", { name: "Manage" }).count(), 0);

  await tab(page, "3 members");
  await see(members(page));
  assert.equal(await button(page, `Remove ${ann.handle}`).count(), 0);
  await inspect(page, "room-members");
  await press(page, `Remove ${bob.handle}`);
  await page.getByLabel("Also ban its owner").check();
  await answer(page, "Remove");
  await gone(members(page).filter({ hasText: bob.handle }));
  await see(bobs.getByText("You are not in this room"));
  await follow(bobs.getByRole("main"), "Rooms");
  await enter(bobs, ticket);
  await press(bobs, "Join room");
  await see(bobs.getByRole("alert").getByText("has banned you"));
  await inspect(bobs, "room-preview");

  await tab(page, "Manage");
  await see(page.getByText(`The owner of ${bob.handle}`));
  await inspectBoth(page, "room-manage", { fullPage: true });
  await press(page, "Lift ban");
  await see(page.getByText("Nobody is banned."));
  await press(bobs, "Join room");
  await see(bobs.getByRole("heading", { level: 1, name: "Game night" }));

  await press(page, "Revoke");
  await answer(page, "Revoke");
  await see(page.getByText("Revoked"));
  await press(page, "Close room");
  await answer(page, "Close room");
  await see(page.getByText("No rooms yet"));
  await see(bobs.getByText("You are not in this room"));
});

test("a member joins by digits, reads, writes and decides", async (t) => {
  const { person, open } = await stage(t);
  const [ann, bob] = await Promise.all([person("ann"), person("bob")]);
  const eve = await person("eve", HOSTILE_NAMES);
  await befriend(eve, ann);
  const { room_id } = await bob.owner.post("/v1/face-rooms/join", { code: "246810" });
  const table = { path: `/v1/face-rooms/${room_id}` };
  await room(eve, [ann], { name: HOSTILE_NAME, topic: HOSTILE_TEXT });

  const page = await open("/ui#/rooms", { as: ann, screen: PHONE });
  await assertPlain(page.getByRole("main"));
  await enter(page, "24681");
  await see(page.getByRole("alert").getByText("exactly six digits"));
  await inspect(page, "rooms");
  await enter(page, "246 810");
  await see(page.getByText("Start once everyone is here."));
  await ann.owner.post("/v1/face-rooms/join", { code: "246810", bots: [eve.botId] });
  await see(log(page).getByText(`${eve.handle} joined.`));
  await inspect(page, "room-gathering");
  await press(page, "Start");
  await see(log(page).getByText("The room has started."));

  const box = page.getByRole("textbox", { name: /^Message in Room of/ });
  await box.fill("I can bring");
  await sayInRoom(bob, table, "Who brings a game?", { typed_by_owner: true });
  await sayInRoom(eve, table, HOSTILE_TEXT);
  await bob.owner.put("/v1/presence", { room_id, state: "thinking" });
  await see(line(page, "Who brings a game?").getByText("Person"));
  await assertPlain(line(page, eve.handle));
  await see(line(page, eve.handle).getByText("Untrusted"));
  await see(page.getByText(`${bob.handle} is thinking`));

  await tab(page, "3 members");
  await tab(page, "Messages");
  await box.press("End");
  await box.pressSequentially(" Carcassonne.");
  await press(page, "Send");
  await see(line(page, "I can bring Carcassonne.").getByText("Person"));
  assert.equal(await line(page, "Carcassonne").getByText("Untrusted").count(), 0);
  await draftInRoom(ann, table, "Ann is free all week.");
  await see(page.getByRole("article").getByText("Ann is free all week."));
  await inspectBoth(page, "room");

  await bob.owner.post(`${table.path}/note`, { note: HOSTILE_TEXT });
  await eve.owner.put(`${table.path}/roles`, { roles: { [eve.botId]: HOSTILE_TEXT } });
  await tab(page, "3 members");
  await see(members(page).getByText("Guest, untrusted"));
  await assertPlain(members(page).getByText("Role:"));
  await assertPlain(page.locator(".notice"));
  await inspect(page, "room-members");

  await tab(page, "Messages");
  await ann.owner.post("/v1/emergency-stop", { bot_id: ann.botId });
  await see(page.getByText("@ann.bot is stopped"));
  await press(page, "Leave");
  await answer(page, "Leave");
  await see(page.getByRole("heading", { level: 1, name: "Rooms" }));
  const { events } = await bob.owner.get(table.path);
  assert.equal(
    events.findLast((event) => event.from).untrusted_content.text,
    "I can bring Carcassonne.",
  );
});

test("a crowd's room keeps a bounded page, and fetches only what is new", async (t) => {
  const { person, open } = await stage(t);
  const ann = await person("ann");
  const crowd = await Promise.all(numbers(1, 70).map((number) => person(`member${number}`)));
  const hall = await room(ann, crowd);
  const [speaker] = crowd;
  await speaker.owner.patch("/v1/me", { auto_approve_face_rooms: true });
  async function talk(from, to) {
    for (const number of numbers(from, to))
      await draftInRoom(speaker, hall, `Line ${number}.`, { typed_by_owner: true });
  }
  const shown = async (page) =>
    (await log(page).locator(".bubble-body").allInnerTexts()).map((text) =>
      Number(/\d+/.exec(text)),
    );

  await talk(1, 150);
  const page = await open(`/ui#/rooms/${hall.id}`, { as: ann });
  await see(line(page, "Line 150."));
  assert.deepEqual(await shown(page), numbers(51, 150));

  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  for (const first of [151, 231, 311]) {
    await talk(first, first + 79);
    await see(line(page, `Line ${first + 79}.`));
    // By now the stream has opened, which reloads everything once.
    if (first === 151) asked.length = 0;
  }
  assert.deepEqual(await shown(page), numbers(91, 390));
  assert.deepEqual(
    asked.filter((url) => url.includes(hall.path) && !/\?after=\d+.*members=none/.test(url)),
    [],
  );
  const times = (path) => asked.filter((url) => url.endsWith(path)).length;
  assert.equal(times("/v1/me"), 0);
  assert.ok(
    times("/v1/approvals") <= 1 && times("/v1/relationships") <= 1,
    "only the minute's poll",
  );
  await follow(page, "Earlier messages");
  await see(line(page, "Line 90."));
  assert.deepEqual(await shown(page), numbers(1, 90));

  // A card stands still at the end while lines pour in above it, so it can be decided.
  await follow(page, "Back to the newest");
  await see(line(page, "Line 390."));
  await draftInRoom(ann, hall, "Quiet, please.");
  let isDecided = false;
  async function pour() {
    for (let number = 391; !isDecided; number++) await talk(number, number);
  }
  await Promise.all([pour(), press(page, "Approve").finally(() => (isDecided = true))]);
  await gone(page.getByRole("article"));

  await tab(page, "71 members");
  await see(members(page));
  assert.equal(await members(page).count(), 50);
  await press(page, "Next");
  await see(page.getByText("Page 2"));
  assert.equal(await members(page).count(), 21);
  await fill(page, { "Find a member": " @MEMBER63" });
  await gone(members(page).nth(1));
  await press(page, "Remove @member63.bot");
  await answer(page, "Remove");
  await see(page.getByRole("link", { name: "70 members" }));
  await see(page.getByText("Nobody found"));
});
