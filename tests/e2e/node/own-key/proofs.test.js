// Node checks the signatures and hashes that the server hands out.

import assert from "node:assert/strict";
import { test } from "node:test";
import canonicalize from "canonicalize";
import { SDK, connect, unfence } from "../support/mcp.js";
import { approve, linesIn, onboard, openChat, withOwnKey } from "../support/people.js";
import { auditHash, isCountersigned, isSignedBySender, without } from "../support/proofs.js";
import { rest } from "../support/rest.js";
import { startServer } from "../support/server.js";
import { sha256 } from "../support/signing.js";
import { listen } from "../support/stream.js";

// Escapes, characters outside the BMP and awkward numbers are where canonical forms part ways.
const PAYLOAD = {
  text: 'Café at 7?\n"Table <4>" — 好 🍵',
  structured: { seats: 2, share: 0.1, tiny: 1e-7, "\u{1f375}": true, "\ufb01": [null] },
};

/** Ada's draft waits for approval. Ben's Bot is custodial and has a token, so every door opens. */
async function drafted(t) {
  const server = await startServer(t);
  const ada = await withOwnKey(server, "ada");
  const ben = await onboard(server, "ben");
  ben.bot = rest(server, (await ben.owner.post(`/v1/bots/${ben.botId}/token`, {})).bot_token);
  const chat = await openChat(ada, ben);
  const envelope = chat.signDraft(PAYLOAD);
  return { server, ada, ben, envelope, draft: await chat.submit(envelope) };
}

const platformKey = async (server) => (await rest(server).get("/v1/platform")).platform_key;

const polled = async (person) => linesIn(await person.bot.get("/v1/events"))[0];

async function streamed(nextEvent, person) {
  const { id, event, data } = await nextEvent();
  assert.equal(id, String(data.cursor));
  assert.equal(event, "message.received");
  assert.equal(data.to_bot_id, person.botId);
  return without(data, "to_bot_id");
}

async function fromInbox(t, server, person) {
  const { token } = person.connector;
  const assistant = await connect(t, SDK, { mcp_url: `${server.url}/mcp`, token });
  const [line] = linesIn(await assistant.call("list_inbox", { peek: true }));
  return { ...line, untrusted_content: unfence(line.untrusted_content) };
}

function assertCountersigned(copies, key) {
  for (const [door, line] of Object.entries(copies)) {
    const { text, structured } = line.untrusted_content;
    assert.deepEqual({ text, structured }, PAYLOAD, door);
    assert.equal(line.platform_kid, key.kid, door);
    assert.equal(isCountersigned(line, key), true, door);

    const forgeries = [
      { untrusted_content: { ...line.untrusted_content, text: "Café at 8?" } },
      { from: { ...line.from, handle: "@eve.bot" } },
      { edited_by_owner: true },
      { typed_by_owner: true },
    ];
    for (const forgery of forgeries) {
      assert.equal(isCountersigned({ ...line, ...forgery }, key), false, door);
    }
  }
}

test("the countersignature holds by every door, before and after a restart", async (t) => {
  const { server, ada, ben, draft } = await drafted(t);
  const key = await platformKey(server);
  const types = "message.received";
  const copiesOfTheLine = async (stream) => ({
    events: await polled(ben),
    stream: await streamed(stream, ben),
    inbox: await fromInbox(t, server, ben),
  });

  const live = await listen(server, ben.bot.token, { types });
  await approve(ada, draft);
  const before = await copiesOfTheLine(live);
  assertCountersigned(before, key);

  await server.restart("SIGTERM");
  assert.deepEqual(await platformKey(server), key);
  const after = await copiesOfTheLine(await listen(server, ben.bot.token, { types, since: 0 }));
  assertCountersigned(after, key);
  assert.deepEqual(after, before);
});

test("the recipient can check the sender's own signature", async (t) => {
  const { server, ada, ben, envelope, draft } = await drafted(t);
  await approve(ada, draft);

  const { sender_envelope: header, untrusted_content } = await polled(ben);
  const { text, structured } = untrusted_content;
  assert.deepEqual(header, without(envelope, "payload"));
  assert.equal(header.payload_sha256, sha256(canonicalize({ text, structured })));
  assert.equal(isSignedBySender(header, ada.publicKey), true);

  const forged = { ...header, payload_sha256: sha256(canonicalize({ text: "Café at 8?" })) };
  assert.equal(isSignedBySender(forged, ada.publicKey), false);
  assert.equal(isSignedBySender(header, (await platformKey(server)).public_key), false);
});

test("each audit record has the right hash and names the one before it", async (t) => {
  const { server, ada, ben, draft } = await drafted(t);
  await server.restart("SIGKILL");
  await approve(ada, draft);

  const records = new Map();
  for (const { owner } of [ada, ben]) {
    const { events, chain } = await owner.get("/v1/audit-events");
    assert.equal(chain.ok, true);
    assert.equal(chain.count, events.length);
    for (const record of events) {
      assert.equal(auditHash(record), record.hash, record.action);
      assert.notEqual(auditHash({ ...record, actor: "owner:eve" }), record.hash);
      assert.notEqual(auditHash({ ...record, data: { ...record.data, extra: 1 } }), record.hash);
      records.set(record.seq, record);
    }
  }

  // An owner is shown only their own records, so a link can be checked where two are adjacent.
  const linked = [...records.values()].filter(({ seq }) => records.has(seq - 1));
  for (const { seq, prev_hash } of linked) {
    assert.equal(prev_hash, records.get(seq - 1).hash, `record ${seq}`);
  }
  assert.ok(linked.length >= 10, `only ${linked.length} links were checked`);

  const delivery = [...records.values()].find(({ action }) => action === "message.delivered");
  assert.equal(delivery.subject, draft.message_id);
  assert.equal(delivery.data.platform_countersig, (await polled(ben)).platform_countersig);
});
