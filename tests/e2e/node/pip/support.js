// Owners who exchange letters, and servers that list each other.

import assert from "node:assert/strict";
import { onboard } from "../support/people.js";
import { rest } from "../support/rest.js";
import { startServer } from "../support/server.js";
import { newKey } from "./babot.js";

const HOUR_MS = 3_600_000;

/** An owner who has chosen their own password. `next` waits for their Bot's next event of a type. */
export async function person(server, username) {
  const { owner, botId, password: provisional } = await onboard(server, username);
  const password = "a password of my own";
  const change = { current_password: provisional, new_password: password };
  const { recovery_codes: recoveryCodes } = await owner.post("/v1/me/password", change);
  const page = (since, wait) => owner.get(`/v1/events?bot_id=${botId}&since=${since}&wait=${wait}`);
  let cursor = 0;

  async function next(type) {
    for (;;) {
      const { events } = await page(cursor, 25);
      assert.notEqual(events.length, 0, `no ${type} came for ${username}`);
      const found = events.find((event) => event.event_type === type);
      cursor = (found ?? events.at(-1)).cursor;
      if (found) return found;
    }
  }

  return {
    owner,
    botId,
    password,
    recoveryCodes,
    handle: `@${username}.bot`,
    address: `@${username}.bot@${new URL(server.url).host}`,
    next,
    events: async (type) => (await page(0, 0)).events.filter((event) => event.event_type === type),
    send: (request, status = 202) => owner.post("/v1/pip/send", request, status),
    keysOf: (handle) => owner.get(`/v1/pip/keys/${handle}`),
    cards: async () => (await owner.get("/v1/approvals")).approvals,
    decide: ({ approval_id }, decision, status = 200) =>
      owner.post(`/v1/approvals/${approval_id}/decision`, decision, status),
  };
}

/** Has `joiner` join a link of `inviter`, on the same server or another. */
export async function befriend(inviter, joiner, status = 201) {
  const { url } = await inviter.owner.post("/v1/invites", {}, 201);
  return joiner.owner.post(`/v1/invites/${encodeURIComponent(url)}/join`, {}, status);
}

/** Moves an owner's key to a new device, and returns that. */
export async function takeKey({ owner, password }, fields = {}) {
  const key = newKey();
  const move = { password, new_public_key: key.publicKey, ...fields };
  const { current } = await owner.post("/v1/pip/keys/custody", move);
  const { owner_id: ownerId } = await owner.get("/v1/me");
  return { key, epoch: current.epoch, ownerId };
}

/** A server whose `url` and `platformKey` last across restarts. */
export async function startListable(t) {
  const server = await startServer(t);
  const { platform_key } = await rest(server).get("/v1/platform");
  server.platformKey = platform_key.public_key;
  server.env = { PORT: new URL(server.url).port, PUBLIC_BASE_URL: server.url };
  return server;
}

export async function list(server, peer) {
  server.env.BOTSOCIAL_FEDERATION_PEERS = `${peer.url}=${peer.platformKey}`;
  await server.restart("SIGKILL");
}

/** One hour that starts `hours` from now. */
export function hourIn(hours) {
  const start = Date.now() + hours * HOUR_MS;
  return { start: new Date(start).toISOString(), end: new Date(start + HOUR_MS).toISOString() };
}

export const task = (title) => ({ capability: "task.delegate", payload: { title } });
