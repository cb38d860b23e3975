import assert from "node:assert/strict";
import test from "node:test";
import {
  HOSTILE_NAMES,
  HOSTILE_TEXT,
  NO_LIMITS,
  PHONE,
  answer,
  assertPlain,
  button,
  clipboard,
  configured,
  fill,
  follow,
  gone,
  inspect,
  inspectBoth,
  press,
  see,
  stage,
} from "./support.js";

test("an owner makes, shares and revokes an invite", async (t) => {
  const { person, open } = await stage(t);
  const [ann, bob] = await Promise.all([person("ann"), person("bob")]);
  const second = await ann.owner.post("/v1/bots", { handle: "ann.club", custodial: true }, 201);
  const page = await open("/ui#/invites", { as: ann, screen: PHONE });
  await see(page.getByText("No invites yet"));

  await press(page, "New invite");
  await page.getByLabel("Bot to share").selectOption(second.bot_id);
  await page.getByText("Calendar access and consent").click();
  await page.getByRole("group", { name: "They may" }).getByLabel("See busy times").check();
  await inspect(page, "invites-new");
  await answer(page, "Create invite", {
    Message: "For the tennis club",
    "People who can use it": "5",
    "Hours that it lasts": "24",
  });
  await page.getByAltText("QR code").evaluate((image) => image.decode());
  await press(page.getByRole("dialog"), "Copy");
  const [invite] = (await ann.owner.get("/v1/invites")).invites;
  assert.equal(invite.bot.bot_id, second.bot_id);
  assert.equal(await clipboard(page), invite.url);
  assert.equal(await page.getByAltText("QR code").getAttribute("src"), `/qr/i/${invite.code}`);
  assert.ok(invite.offered_capabilities.includes("calendar.freebusy.read"));
  assert.ok(!invite.requested_capabilities.includes("calendar.freebusy.read"));
  await inspectBoth(page, "invites-share");
  await answer(page, "Done");

  await bob.owner.post(`/v1/invites/${invite.code}/join`, {}, 201);
  await see(page.getByText("1 of 5 used · 24 hours left"));
  await inspectBoth(page, "invites");

  await page.goto(`/ui#/invites?join=${invite.code}`);
  await see(page.getByText("This is your own invite."));
  await page.goBack();
  await press(page, "Revoke");
  await answer(page, "Revoke");
  await see(page.getByText("Revoked"));
  await gone(button(page, "Copy link"));
  await page.goForward();
  await see(page.getByText("This link was withdrawn."));
});

test("a pasted invite is shown before it is joined, and other links are refused", async (t) => {
  // The server's links bear a name other than the one that the browser reaches it by.
  const named = await configured(t, 'public_base_url = "https://home.example"');
  const { server, person, open } = await stage(t, [...NO_LIMITS, ...named]);
  const ann = await person("ann");
  const eve = await person("eve", HOSTILE_NAMES);
  const terms = { message: HOSTILE_TEXT, requested_capabilities: ["calendar.book"] };
  const { code, url } = await eve.owner.post("/v1/invites", terms, 201);
  const page = await open("/ui#/invites", { as: ann, screen: PHONE });
  async function paste(text) {
    await fill(page, { "Invite link or code": text });
    await press(page, "See the invite");
  }

  const asked = [];
  page.on("request", (request) => request.url().includes(code) && asked.push(request.url()));
  for (const [text, refusal] of [
    [`https://bots.example/r/${code}`, "That link is for another server, bots.example."],
    [`${server.url}/r/${code}`, "That link is to a room."],
    ["see you there!", "That does not look like a link."],
  ]) {
    await paste(text);
    await see(page.getByRole("alert").getByText(refusal));
  }
  assert.deepEqual(asked, []);
  await paste("NoSuchCode");
  await see(page.getByRole("alert").getByText("This link is not valid."));
  await follow(page.getByRole("main"), "Invites");

  assert.equal(url, `https://home.example/i/${code}`);
  await paste(`Come and join me (${url}).`);
  await assertPlain(page.getByRole("main"));
  assert.equal(await page.getByLabel("Hold meeting slots Asked for").isChecked(), false);
  await inspectBoth(page, "invites-join", { fullPage: true });
  await page.getByLabel("See busy times").check();
  await press(page, "Become friends");
  await see(page.getByRole("heading", { name: "1 friend" }));
  const [friend] = (await eve.owner.get("/v1/friends")).friends;
  assert.deepEqual(friend.capabilities.me_on_peer.map((grant) => grant.capability).sort(), [
    "calendar.freebusy.read",
    "chat.public",
    "profile.read",
  ]);
});
