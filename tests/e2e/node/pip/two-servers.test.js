// Two server processes that list each other.

import assert from "node:assert/strict";
import { on, once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { rest } from "../support/rest.js";
import { attest, breaksIn, newKey, open, stamp } from "./babot.js";
import { befriend, hourIn, list, person, startListable, takeKey, task } from "./support.js";

/** Ada is on the server `east`, and has invited Bob, who is on `west`. */
async function friendsApart(t) {
  const [east, west] = [await startListable(t), await startListable(t)];
  await list(east, west);
  await list(west, east);
  const [ada, bob] = [await person(east, "ada"), await person(west, "bob")];
  const { relationship_id } = await befriend(ada, bob);
  return { east, west, ada, bob, friendship: `/v1/relationships/${relationship_id}` };
}

/** Kills a server and keeps its port, to hang up on each request. `nextTry` gives the next one's body. */
async function takeDown(t, server) {
  await server.stop("SIGKILL");
  const listener = createServer(async (request) => {
    const body = await text(request);
    request.socket.destroy();
    listener.emit("try", body);
  });
  t.after(() => listener.close());
  const tries = on(listener, "try", { signal: AbortSignal.timeout(30_000) });
  await once(listener.listen(Number(server.env.PORT), "127.0.0.1"), "listening");
  return {
    nextTry: async () => (await tries.next()).value[0],
    async end() {
      await once(listener.close(), "close");
      await server.start();
    },
  };
}

/** Empties the queue of `sender`, by waiting for a request that `recipient` then closes in silence. */
async function drain(sender, recipient) {
  const request = { capability: "scheduling.read", payload: { window: hourIn(24) } };
  const { exchange_id } = await sender.send({ to: recipient.address, ...request });
  await recipient.next("pip.received");
  await recipient.decide((await recipient.cards())[0], { decision: "rejected" });
  const path = `/v1/pip/exchanges/${exchange_id}`;
  let letter;
  do [letter] = (await sender.owner.get(path)).letters;
  while (letter.status === "queued");
  assert.equal(letter.status, "delivered");
}

async function refusalOf(sender, recipient) {
  return (await sender.send({ to: recipient.address, ...task("Feed the cat") }, 403)).error.code;
}

test("an invite link makes a friendship on both servers", async (t) => {
  const { east, west, ada, bob } = await friendsApart(t);

  for (const [own, friend, server] of [
    [ada, bob, west],
    [bob, ada, east],
  ]) {
    const [row] = (await own.owner.get("/v1/relationships")).relationships;
    assert.deepEqual(
      [row.status, row.peer.handle, row.server],
      ["active", friend.address, server.url],
    );
    const { current } = await friend.owner.get("/v1/pip/keys");
    assert.deepEqual((await own.keysOf(friend.address)).current, current);
  }
});

test("an invite that asks first makes friends when its owner accepts", async (t) => {
  const { west, ada } = await friendsApart(t);
  const cy = await person(west, "cy");
  const { url } = await ada.owner.post("/v1/invites", { auto_accept: false }, 201);
  const joined = await cy.owner.post(`/v1/invites/${encodeURIComponent(url)}/join`, {}, 201);
  assert.equal(await refusalOf(cy, ada), "no_relationship");

  await ada.owner.post(`/v1/relationships/${joined.relationship_id}/consent`, {
    decision: "accept",
  });
  assert.equal((await cy.next("relationship.changed")).status, "active");
});

test("a proposal and its answer cross, and book both calendars", async (t) => {
  const { ada, bob } = await friendsApart(t);
  const slots = [hourIn(24), hourIn(48)];
  const proposal = { capability: "scheduling.propose", payload: { slots, title: "Tennis" } };

  const { status, exchange_id } = await ada.send({ to: bob.address, ...proposal });
  assert.equal(status, "queued");
  await bob.next("pip.received");
  const [card] = await bob.cards();
  const body = open(card.pip.envelope, (await bob.keysOf(ada.address)).history);
  assert.deepEqual([body.from, body.to], [ada.address, bob.address]);
  await bob.decide(card, { decision: "approved", slot: slots[1] });

  const answer = await ada.next("pip.received");
  assert.deepEqual([answer.exchange_id, answer.capability], [exchange_id, "scheduling.confirm"]);
  // Bob's server books once it has heard that the answer was taken, and only then carries this.
  await bob.send({ to: ada.address, ...task("Bring balls") });
  await ada.next("pip.received");
  for (const { owner } of [ada, bob]) {
    const { entries } = await owner.get("/v1/calendar/entries");
    assert.deepEqual(
      entries.map(({ start, end, title, status }) => ({ start, end, title, status })),
      [{ ...slots[1], title: "Tennis", status: "confirmed" }],
    );
  }
});

test("a letter arrives once, with its receiver down and its sender killed", async (t) => {
  const { east, west, ada, bob } = await friendsApart(t);
  await drain(ada, bob);
  const outage = await takeDown(t, west);
  const proposal = { capability: "scheduling.propose", payload: { slots: [hourIn(24)] } };
  const { exchange_id } = await ada.send({ to: bob.address, ...proposal });
  const tries = [await outage.nextTry()];
  await east.restart("SIGKILL");
  tries.push(await outage.nextTry());
  await outage.end();

  await bob.next("pip.received");
  const [first, second] = tries.map((sent) => JSON.parse(sent).message.envelope.body);
  assert.equal(first.id, second.id);
  assert.notEqual(first.nonce, second.nonce);
  // The earlier tries turn up late, at a receiver that has only its disk to know them by.
  await west.restart("SIGKILL");
  for (const late of tries) await rest(west).post("/v1/federation/reports", late);

  const cards = await bob.cards();
  assert.equal(cards.length, 1);
  await bob.decide(cards[0], { decision: "approved" });
  assert.equal((await ada.next("pip.received")).exchange_id, exchange_id);
  const received = (await bob.events("pip.received")).map((event) => event.capability);
  assert.deepEqual(received, ["scheduling.read", "scheduling.propose"]);
  assert.deepEqual(await ada.events("pip.failed"), []);
});

test("a pause crosses, and so does its end", async (t) => {
  const { ada, bob, friendship } = await friendsApart(t);

  await ada.owner.post(`${friendship}/pause`, {});
  assert.equal((await bob.next("relationship.paused")).paused, true);
  assert.equal(await refusalOf(bob, ada), "relationship_paused");
  await bob.owner.post(`${friendship}/resume`, {}, 403);

  await ada.owner.post(`${friendship}/resume`, {});
  assert.equal((await bob.next("relationship.paused")).paused, false);
  await bob.send({ to: ada.address, ...task("Feed the cat") });
  assert.equal((await ada.next("pip.received")).from.handle, bob.address);
});

test("unfriending crosses, and takes the friend's cards with it", async (t) => {
  const { ada, bob, friendship } = await friendsApart(t);
  await bob.send({ to: ada.address, ...task("Feed the cat") });
  await ada.next("pip.received");

  await bob.owner.delete(friendship);
  assert.equal((await ada.next("relationship.changed")).status, "revoked");
  assert.equal(await refusalOf(ada, bob), "no_relationship");
  assert.deepEqual(await ada.cards(), []);
});

test("a mute fails the friend's request back to them", async (t) => {
  const { ada, bob } = await friendsApart(t);
  const payload = { statement: "No errands", mute: ["task"] };
  await ada.send({ to: bob.address, capability: "boundary.assert", payload });

  await bob.send({ to: ada.address, ...task("Feed the cat") });
  assert.equal((await bob.next("pip.failed")).reason, "boundary_asserted");
  assert.deepEqual(await ada.cards(), []);
});

test("the pinned key follows its attestations to a device", async (t) => {
  const { ada, bob } = await friendsApart(t);
  const first = await takeKey(ada);
  const second = { key: newKey(), epoch: first.epoch + 1 };
  await ada.owner.post("/v1/pip/keys/rotate", { attestation: attest(first, second.key) });
  const envelope = stamp(second, { from: ada.address, to: bob.address, ...task("Feed the cat") });
  await ada.send({ envelope });

  await bob.next("pip.received");
  assert.deepEqual((await bob.cards())[0].pip.envelope, envelope);
  const { history } = await bob.keysOf(ada.address);
  assert.equal(history.length, 3);
  assert.deepEqual(breaksIn(history), []);
});

test("a server that is not listed is refused", async (t) => {
  const { east, ada } = await friendsApart(t);
  const third = await startListable(t);
  await list(third, east);
  const eve = await person(third, "eve");

  assert.equal((await befriend(ada, eve, 403)).error.code, "server_not_listed");
  assert.deepEqual((await eve.owner.get("/v1/relationships")).relationships, []);
  assert.equal((await ada.owner.get("/v1/relationships")).relationships.length, 1);
});
