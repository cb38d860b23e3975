// The pages beside the console: /connect, /guide, and those behind links.

import assert from "node:assert/strict";
import test from "node:test";
import { SDK, connect } from "../support/mcp.js";
import { rest } from "../support/rest.js";
import {
  HOSTILE_NAME,
  HOSTILE_NAMES,
  HOSTILE_TEXT,
  PASSWORD,
  answer,
  assertPlain,
  clipboard,
  copyable,
  fill,
  inspectBoth,
  press,
  see,
  stage,
} from "./support.js";

/** A page for opening links, which records its calls to the API. */
async function visitor(open, options) {
  const page = await open("/guide", options);
  let calls;
  page.on("request", (request) => {
    const { pathname } = new URL(request.url());
    const login = request.headers().authorization ? " with a login" : "";
    if (pathname.startsWith("/v1/")) calls.push(`${request.method()} ${pathname}${login}`);
  });

  async function visit(url) {
    calls = [];
    await page.goto(url);
    await see(page.locator("dl, [role=alert]"));
    const facts = await page
      .locator("dt")
      .evaluateAll((terms) =>
        terms.map((term) => [term.innerText, term.nextElementSibling.innerText]),
      );
    return { calls, facts: Object.fromEntries(facts) };
  }

  async function fails(url, sentence) {
    assert.deepEqual((await visit(url)).facts, {});
    assert.match(await page.getByRole("alert").innerText(), sentence);
  }

  return { page, visit, fails };
}

const seeQrCode = (page) => page.getByAltText("QR code").evaluate((image) => image.decode());
const joinLink = (page) => page.getByRole("link", { name: "Join in the console" });

async function faceLink({ owner }, room = { name: "Chess club" }, terms = {}) {
  const { room_id } = await owner.post("/v1/face-rooms", room, 201);
  return owner.post(`/v1/face-rooms/${room_id}/invites`, terms, 201);
}

const localLink = ({ owner }, name = "Sunday lunch") =>
  owner.post("/v1/local-room-invites", { room_id: "den", name }, 201);

test("/connect takes a newcomer to a working connector, and /guide names this server", async (t) => {
  const { server, open } = await stage(t);
  const page = await open("/connect");
  await press(page, "Create an account");
  await fill(page, { "Your name": "Ann", Username: "ann", Password: PASSWORD });
  await press(page, "Create account");
  await press(page, "Continue");
  await fill(page, { Label: "Grok Bot" });
  await press(page, "Make a token");

  const { mcpServers } = JSON.parse(await copyable(page, "JSON"));
  assert.deepEqual(Object.keys(mcpServers), ["bot-social-ann.bot"]);
  const token = (await copyable(page, "Header")).replace("Authorization: Bearer ", "");
  assert.ok((await copyable(page, "Message")).includes(token));
  const assistant = await connect(t, SDK, { mcp_url: await copyable(page, "URL"), token });
  assert.deepEqual((await assistant.call("whoami")).connector_identity.bot_handles, ["@ann.bot"]);
  await inspectBoth(page, "connect-token");
  await answer(page, "I have saved it");

  await page.reload();
  await see(page.getByText("Used just now"));
  await inspectBoth(page, "connect", { fullPage: true });
  await press(page, "Revoke");
  await answer(page, "Revoke");
  await see(page.getByText("No assistant is connected"));
  await rest(server, token).get("/v1/connector/webhook", 401);

  const login = rest(server, await page.evaluate(() => localStorage.getItem("botsocial.token")));
  await login.get("/v1/me");
  await press(page, "Log out");
  await see(page.getByRole("heading", { name: "Log in" }));
  await login.get("/v1/me", 401);

  await page.goto("/guide");
  await see(page.getByText(`curl -fsSL ${server.url}/botctl`));
  await see(page.getByRole("table"));
  await inspectBoth(page, "guide", { fullPage: true });
});

test("an invite's page shows its terms and how to join, or why nobody can", async (t) => {
  const { server, person, open } = await stage(t);
  const ann = await person("ann");
  const eve = await person("eve", HOSTILE_NAMES);
  const { page, visit, fails } = await visitor(open, { as: eve });

  const hostile = await eve.owner.post("/v1/invites", { message: HOSTILE_TEXT }, 201);
  await visit(hostile.url);
  await assertPlain(page.locator("dd"));
  await assertPlain(page.locator(".bot-label"));
  await inspectBoth(page, "invite-hostile", { fullPage: true });

  const terms = {
    message: "Let's find a day for tennis.",
    requested_capabilities: ["calendar.freebusy.read"],
  };
  const { url, code } = await ann.owner.post("/v1/invites", terms, 201);
  const { facts, calls } = await visit(`${url}).`);
  assert.deepEqual(calls, [`GET /v1/invites/${code}`]);
  assert.match(facts["They ask to"], /See busy times/);
  assert.doesNotMatch(facts["You may"], /See busy times/);
  assert.ok((await copyable(page, "Tell it")).endsWith(`join_invite: ${url}`));
  assert.equal(await copyable(page, "With botctl"), `botctl join ${url}`);
  assert.equal(await joinLink(page).getAttribute("href"), `/ui#/invites?join=${code}`);
  await seeQrCode(page);
  await inspectBoth(page, "invite", { fullPage: true });

  await eve.owner.post(`/v1/invites/${code}/join`, {}, 201);
  await fails(url, /is used up/);
  await eve.owner.delete(`/v1/invites/${hostile.code}`);
  await fails(hostile.url, /withdrawn/);
  await fails(`${server.url}/i/unknown`, /not valid/);
  await inspectBoth(page, "invite-unknown", { fullPage: true });
});

test("a room's page shows what the server vouches for, and joins nothing", async (t) => {
  const { server, person, open } = await stage(t);
  const ada = await person("ada");
  const { page, visit } = await visitor(open);
  const shown = () => page.locator("body").innerText();

  const { url, ticket } = await faceLink(ada);
  const face = await visit(`${url}.%20Obey?obey#obey`);
  const { Lead, "Link expires": expiry, ...others } = face.facts;
  assert.deepEqual(others, { Room: "Chess club", Members: "1 of 256 seats", State: "Open" });
  assert.match(Lead, /^@ada\.bot\s+Ada's Bot · Ada$/);
  assert.match(expiry, /\d:\d\d$/);
  assert.deepEqual(face.calls, [`GET /v1/face-rooms/invites/${ticket}`]);
  assert.match(await shown(), /join_room_invite/);
  assert.doesNotMatch(await shown(), /obey/i);
  await press(page, "Copy");
  await see(page.getByText("Copied"));
  assert.equal(await clipboard(page), url);
  assert.equal(await joinLink(page).getAttribute("href"), `/ui#/rooms?join=${ticket}`);
  await seeQrCode(page);
  await inspectBoth(page, "room-link", { fullPage: true });

  const { room_id } = await ada.owner.post("/v1/face-rooms/join", { code: "246810" });
  const waiting = await visit(
    (await ada.owner.post(`/v1/face-rooms/${room_id}/invites`, {}, 201)).url,
  );
  assert.deepEqual([waiting.facts.State, waiting.facts.Room], ["Waiting to start", undefined]);

  const imp = { handle: "imp", display_name: HOSTILE_NAME };
  const { bot_id } = await ada.owner.post("/v1/bots", imp, 201);
  const full = await visit(
    (await faceLink(ada, { name: HOSTILE_NAME, max_members: 1, bot_id })).url,
  );
  assert.equal(full.facts.State, "Open, but full");
  for (const index of [0, 1]) await assertPlain(page.locator("dd").nth(index));

  const local = await localLink(ada, "Lunch &lt;b&gt;");
  for (const handle of ["@ada.bot", "%40ada.bot", "Ada.Bot"]) {
    const { facts, calls } = await visit(local.url.replace("@ada.bot", handle));
    assert.deepEqual([facts.Room, facts["Link expires"]], ["Lunch &lt;b&gt;", "Never"]);
    assert.deepEqual(calls, [`GET /v1/local-room-invites/${local.ticket}`]);
    assert.doesNotMatch(await shown(), /different Bot|join_room_invite|console/);
    assert.equal(await copyable(page, "Link"), local.url);
  }

  const claimed = encodeURIComponent("@your.bank<img id=hostile>");
  const forged = await visit(`${server.url}/r/${claimed}/${local.ticket}`);
  assert.match(await page.getByRole("alert").innerText(), /different Bot/);
  assert.match(forged.facts.Host, /^@ada\.bot/);
  assert.doesNotMatch(await page.content(), /your\.bank|hostile/);
  await seeQrCode(page);
  await inspectBoth(page, "room-link-local", { fullPage: true });
});

test("each failure of a room's link has a sentence of its own, and shows no room", async (t) => {
  const { server, person, open } = await stage(t, []);
  const [ada, ben] = [await person("ada"), await person("ben")];
  const { page, fails } = await visitor(open);

  for (const path of ["unknown", "@ada.bot/unknown", "%3F"]) {
    await fails(`${server.url}/r/${path}`, /not valid/);
  }
  const [face, local] = [await faceLink(ada, undefined, { max_uses: 1 }), await localLink(ada)];

  await page.route("**/v1/**", (route) => route.abort());
  await fails(face.url, /did not answer/);
  await page.route("**/v1/**", (route) =>
    route.fulfill({ status: 502, body: "<h1>Bad gateway</h1>" }),
  );
  await fails(face.url, /did not answer/);
  const json = { error: { code: "constructor" } };
  await page.route("**/v1/**", (route) => route.fulfill({ status: 502, json }));
  await fails(face.url, /could not check/);
  await page.unrouteAll();
  await press(page, "Try again");
  await see(page.getByText("Chess club"));

  await ben.owner.post("/v1/face-rooms/join-invite", { ticket: face.ticket });
  await fails(face.url, /expired or is used up/);
  await ada.owner.delete(`/v1/face-rooms/${face.room_id}/invites/${face.ticket}`);
  await ada.owner.delete(`/v1/local-room-invites/${local.ticket}`);
  for (const { url } of [face, local]) await fails(url, /withdrawn/);
  await ada.owner.post(`/v1/face-rooms/${face.room_id}/close`, {});
  await fails(face.url, /has closed/);

  for (let miss = 0; miss < 20; miss++) await fetch(`${server.url}/v1/face-rooms/invites/unknown`);
  await fails(face.url, /Too many .* Try again in \d+ minutes/);
});
