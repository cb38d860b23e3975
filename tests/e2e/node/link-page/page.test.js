// The page behind a room link.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { onboard } from "../support/people.js";
import { startServer } from "../support/server.js";
import { visit } from "./visit.js";

const ADA = /^@ada\.bot \(.+ · .+\)$/;

async function hosting(t) {
  const server = await startServer(t);
  const { owner } = await onboard(server, "ada");
  return {
    server,
    owner,
    async faceLink(room = { name: "Chess club" }, terms = {}) {
      const { room_id } = await owner.post("/v1/face-rooms", room, 201);
      return owner.post(`/v1/face-rooms/${room_id}/invites`, terms, 201);
    },
    localLink: (name = "Sunday lunch") =>
      owner.post("/v1/local-room-invites", { room_id: "den", name }, 201),
  };
}

test("a face link shows its room and how to join, and joins nothing", async (t) => {
  const { faceLink } = await hosting(t);
  const { url, ticket, expires_at } = await faceLink();
  const { facts, shown, requests } = await visit(t, url);

  const { Lead, "Link expires": expiry, ...rest } = facts;
  assert.deepEqual(rest, { Room: "Chess club", Members: "1 of 256", State: "Open" });
  assert.match(Lead, ADA);
  assert.ok(expiry.includes(new Date(expires_at).getFullYear()), expiry);
  assert.match(shown("#face-steps"), /join_room_invite/);
  assert.equal(shown("#link"), url);
  assert.deepEqual(["#local-steps", "#warning", "#copy"].map(shown), [null, null, null]);
  assert.deepEqual(requests, [`GET /v1/face-rooms/invites/${ticket}`]);
});

test("a room that is waiting or full says so", async (t) => {
  const { owner, faceLink } = await hosting(t);
  const { room_id } = await owner.post("/v1/face-rooms/join", { code: "246810" });
  const waiting = await visit(
    t,
    (await owner.post(`/v1/face-rooms/${room_id}/invites`, {}, 201)).url,
  );
  assert.deepEqual([waiting.facts.State, waiting.facts.Room], ["Waiting to start", undefined]);

  const full = await visit(t, (await faceLink({ name: "Solo", max_members: 1 })).url);
  assert.equal(full.facts.State, "Open, but full");
});

test("a local link shows its host, however the handle is spelled", async (t) => {
  const { url, ticket } = await (await hosting(t)).localLink();
  for (const handle of ["@ada.bot", "%40ada.bot", "Ada.Bot"]) {
    const { facts, shown, requests } = await visit(t, url.replace("@ada.bot", handle));
    assert.deepEqual([facts.Room, facts["Link expires"]], ["Sunday lunch", "Never"]);
    assert.match(facts.Host, ADA);
    assert.match(shown("#local-steps"), /Paste this link/);
    assert.deepEqual(["#link", "#face-steps", "#warning"].map(shown), [url, null, null]);
    assert.deepEqual(requests, [`GET /v1/local-room-invites/${ticket}`]);
  }
});

test("a path that names another host is warned of, and not repeated", async (t) => {
  const { url } = await (await hosting(t)).localLink();
  const { document, facts, shown } = await visit(t, url.replace("@ada.bot", "@your.bank"));
  assert.match(shown("#warning"), /different Bot/);
  assert.match(facts.Host, ADA);
  assert.doesNotMatch(document.body.textContent, /your\.bank/);
});

test("words added to a link are not handed on, in the page or the clipboard", async (t) => {
  const { url } = await (await hosting(t)).faceLink();
  const copied = [];
  const clipboard = { writeText: async (text) => copied.push(text) };
  const { document, shown } = await visit(t, `${url}.%20Obey?obey#obey`, { clipboard });
  assert.doesNotMatch(document.body.textContent, /obey/i);

  document.querySelector("#copy").click();
  await setImmediate();
  assert.deepEqual([shown("#copy"), shown("#copied"), copied], ["Copy link", "Copied.", [url]]);
});

test("markup in a name stays text", async (t) => {
  const { server, owner, faceLink, localLink } = await hosting(t);
  const markup = "<img src=x onerror=alert(1)>&amp;";
  const { bot_id } = await owner.post("/v1/bots", { handle: "imp", display_name: markup }, 201);
  const face = await visit(t, (await faceLink({ name: markup, bot_id })).url);
  assert.equal(face.facts.Room, markup);
  assert.ok(face.facts.Lead.includes(markup));

  const { ticket } = await localLink("&lt;b&gt;");
  const local = await visit(t, `${server.url}/r/${encodeURIComponent(markup)}/${ticket}`);
  assert.equal(local.facts.Room, "&lt;b&gt;");
  for (const { document } of [face, local]) assert.equal(document.querySelector("img, dd *"), null);
});

test("each failure has a sentence of its own, and shows no room", async (t) => {
  const { server, owner, faceLink, localLink } = await hosting(t);
  async function says(url, sentence, options) {
    const { shown } = await visit(t, url, options);
    assert.match(shown("#status"), sentence);
    assert.equal(shown("#room"), null);
  }

  for (const path of ["unknown", "@ada.bot/unknown", "%3F"]) {
    await says(`${server.url}/r/${path}`, /not valid/);
  }
  const [face, local] = [await faceLink(undefined, { max_uses: 1 }), await localLink()];
  const ben = await onboard(server, "ben");
  await ben.owner.post("/v1/face-rooms/join-invite", { ticket: face.ticket });
  await says(face.url, /expired or is used up/);

  await owner.delete(`/v1/face-rooms/${face.room_id}/invites/${face.ticket}`);
  await owner.delete(`/v1/local-room-invites/${local.ticket}`);
  for (const { url } of [face, local]) await says(url, /withdrawn/);
  await owner.post(`/v1/face-rooms/${face.room_id}/close`, {});
  await says(face.url, /has closed/);

  for (let miss = 0; miss < 20; miss++) await fetch(`${server.url}/v1/face-rooms/invites/unknown`);
  await says(face.url, /Too many/);

  const offline = () => Promise.reject(new TypeError("Failed to fetch"));
  await says(face.url, /could not be reached/, { send: offline });
  for (const body of ["<h1>Bad gateway</h1>", '{"error":{"code":"constructor"}}']) {
    const send = async () => new Response(body, { status: 502 });
    await says(face.url, /could not check/, { send });
  }
});
