// A device and a friend that share no code with the server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startServer } from "../support/server.js";
import { attest, breaksIn, newKey, open, stamp } from "./babot.js";
import { befriend, person, takeKey, task } from "./support.js";

async function friends(t) {
  const server = await startServer(t);
  const [ada, bob] = [await person(server, "ada"), await person(server, "bob")];
  await befriend(ada, bob);
  const toBob = { from: ada.handle, to: bob.handle, ...task("Water the ferns 🌿") };
  return { server, ada, bob, toBob };
}

test("the server's envelopes verify, both ways", async (t) => {
  const { ada, bob } = await friends(t);
  const { exchange_id } = await ada.send({ to: bob.handle, ...task('Café "Zoë"\n給花澆水') });
  const [card] = await bob.cards();
  await bob.decide(card, { decision: "approved" });

  const request = open(card.pip.envelope, (await bob.keysOf(ada.handle)).history);
  assert.deepEqual([request.from, request.to], [ada.handle, bob.handle]);
  assert.deepEqual(request.payload, { title: 'Café "Zoë"\n給花澆水' });
  const { letters } = await ada.owner.get(`/v1/pip/exchanges/${exchange_id}`);
  const answer = open(letters[1].envelope, (await ada.keysOf(bob.handle)).history);
  assert.deepEqual([answer.capability, answer.in_reply_to], ["task.accept", request.id]);
});

test("a device's envelope arrives as signed, with a later version's fields too", async (t) => {
  const { ada, bob, toBob } = await friends(t);
  const device = await takeKey(ada);
  const later = {
    version: "1.7.2",
    hints: { weight: 0.25, é: [null, true], "😀": 1e21, "\ufb33": "last" },
    payload: { title: "Feed the cat", urgency: "high" },
  };

  for (const fields of [{}, later]) {
    const envelope = stamp(device, { ...toBob, ...fields });
    const { status, exchange_id } = await ada.send({ envelope });
    assert.equal(status, "delivered");
    const { letters } = await bob.owner.get(`/v1/pip/exchanges/${exchange_id}`);
    assert.deepEqual(letters[0].envelope, envelope);
    assert.deepEqual(letters[0].untrusted_content, { title: envelope.body.payload.title });
  }
});

test("a device answers a card by signing what the server could not", async (t) => {
  const { ada, bob } = await friends(t);
  const device = await takeKey(ada);
  const { exchange_id } = await bob.send({ to: ada.handle, ...task("Feed the cat") });
  const [card] = await ada.cards();

  const { error } = await ada.decide(card, { decision: "approved" }, 409);
  assert.equal(error.code, "device_custody");
  const envelope = stamp(device, error.unsigned);
  await ada.decide(card, { decision: "approved", envelope });

  const { letters } = await bob.owner.get(`/v1/pip/exchanges/${exchange_id}`);
  assert.equal(letters[1].capability, "task.accept");
  assert.deepEqual(letters[1].envelope, envelope);
});

test("of several faults in an envelope, the first in the given order is named", async (t) => {
  const { server, ada, bob, toBob } = await friends(t);
  const device = await takeKey(ada);
  const spent = stamp(device, toBob);
  await ada.send({ envelope: spent });
  await server.restart("SIGKILL");

  // Each row adds a fault, in the body or around it, to those of the rows before.
  const faults = [
    [401, "nonce_replayed", { nonce: spent.body.nonce }],
    [401, "envelope_expired", { issued_at: new Date(Date.now() - 360_000).toISOString() }],
    [401, "bad_signature", {}, { signature: spent.signature }],
    [401, "signer_key_mismatch", {}, { signer_public_key: newKey().publicKey }],
    [401, "hash_mismatch", {}, { body_hash: spent.body_hash }],
    [400, "unsupported_version", { version: "2.0.0" }],
    [400, "malformed_envelope", { id: "two words" }],
  ];
  const [body, outside] = [{ ...toBob }, {}];
  for (const [status, code, inBody, around] of faults) {
    const envelope = stamp(device, Object.assign(body, inBody));
    const refused = { envelope: { ...envelope, ...Object.assign(outside, around) } };
    assert.equal((await ada.send(refused, status)).error.code, code);
  }
  assert.equal((await bob.cards()).length, 1);
});

test("a friend walks the chain across a rotation, the move and a device's rotation", async (t) => {
  const { ada, bob, toBob } = await friends(t);
  const pinned = (await bob.keysOf(ada.handle)).current;
  const send = () => ada.send({ to: bob.handle, ...task("Feed the cat") });

  await send();
  await ada.owner.post("/v1/pip/keys/rotate", {});
  await send();
  const first = await takeKey(ada);
  await ada.send({ envelope: stamp(first, toBob) });
  const second = { key: newKey(), epoch: first.epoch + 1 };
  await ada.owner.post("/v1/pip/keys/rotate", { attestation: attest(first, second.key) });
  await ada.send({ envelope: stamp(second, toBob) });

  const { history } = await bob.keysOf(ada.handle);
  assert.deepEqual(history[0], pinned);
  assert.deepEqual(breaksIn(history), []);
  assert.deepEqual(
    history.map(({ custody }) => custody),
    ["server", "server", "device", "device"],
  );
  const epochs = (await bob.cards()).map(({ pip }) => open(pip.envelope, history).key_epoch);
  assert.deepEqual(epochs.sort(), [1, 2, 3, 4]);
  const { error } = await ada.send({ envelope: stamp(first, toBob) }, 401);
  assert.equal(error.code, "signer_key_mismatch");
});

test("a friend sees where a lost device broke the chain", async (t) => {
  const { ada, bob } = await friends(t);
  await takeKey(ada);
  await takeKey(ada, { recovery_code: ada.recoveryCodes[0] });

  assert.equal((await bob.next("pip.chain_broken")).epoch, 3);
  assert.deepEqual(breaksIn((await bob.keysOf(ada.handle)).history), [3]);
});
