// A second server that is written from docs/pip.md, and shares no code with the first.

import assert from "node:assert/strict";
import { on, once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { rest } from "../support/rest.js";
import { canonicalBytes, newKey, open, randomName, stamp, verifies } from "./babot.js";
import { list, person, startListable, task } from "./support.js";

/** Listens as a server that `home` lists, and takes every report. */
async function startOther(t, home) {
  const platform = newKey();
  const listener = createServer(async (request, response) => {
    const signed = await json(request);
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(sign("pip.taken", { nonce: signed.message.nonce })));
    listener.emit(request.url, signed);
  });
  t.after(() => listener.close());
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${listener.address().port}`;
  const url = `http://${host}`;
  const reports = on(listener, "/v1/federation/reports", { signal: AbortSignal.timeout(30_000) });
  await list(home, { url, platformKey: platform.publicKey });

  function sign(type, contents, key = platform) {
    const cover = { type, from_server: url, to_server: home.url, nonce: randomName() };
    const message = { ...cover, issued_at: new Date().toISOString(), ...contents };
    return { message, signature: key.sign(canonicalBytes(message)) };
  }

  function read(type, { message, signature }) {
    assert.ok(verifies(home.platformKey, canonicalBytes(message), signature));
    assert.deepEqual([message.type, message.from_server, message.to_server], [type, home.url, url]);
    return message;
  }

  async function nextLetter() {
    for (;;) {
      const report = read("pip.report", (await reports.next()).value[0]);
      if (report.envelope) return report;
    }
  }

  return { host, sign, read, nextLetter };
}

/** Zoe, on the other server, has joined an invite of Ada's. */
async function joined(t) {
  const home = await startListable(t);
  const other = await startOther(t, home);
  const ada = await person(home, "ada");
  const zoe = { key: newKey(), epoch: 1, address: `@zoe.bot@${other.host}` };
  const first = { epoch: 1, public_key: zoe.key.publicKey, custody: "server", attestation: null };
  const bot = {
    handle: "@zoe.bot",
    display_name: "Zoe's Bot",
    owner_id: "own_01JGFJJZ000000000000000000",
    owner_display_name: "Zoe",
    keys: [{ ...first, created_at: new Date().toISOString() }],
  };

  const { code } = await ada.owner.post("/v1/invites", {}, 201);
  const join = other.sign("pip.join", { code, bot });
  const answer = other.read("pip.joined", await rest(home).post("/v1/federation/joins", join));
  assert.deepEqual([answer.nonce, answer.status], [join.message.nonce, "active"]);

  let seq = 0;
  const standing = { relationship_id: answer.relationship_id, status: "active", paused: false };
  function report(fields, status = 200, key = undefined) {
    const signed = other.sign("pip.report", { ...standing, seq: ++seq, bot, ...fields }, key);
    return rest(home).post("/v1/federation/reports", signed, status);
  }
  return { other, ada, zoe, bot, report, adasKeys: answer.bot.keys };
}

test("it joins, hands over a request, and verifies the answer", async (t) => {
  const { other, ada, zoe, report, adasKeys } = await joined(t);
  const envelope = stamp(zoe, { from: zoe.address, to: ada.address, ...task("Feed the cat") });
  other.read("pip.taken", await report({ envelope }));
  await ada.decide((await ada.cards())[0], { decision: "rejected" });

  const { capability, to, in_reply_to } = open((await other.nextLetter()).envelope, adasKeys);
  assert.deepEqual([capability, to, in_reply_to], ["task.decline", zoe.address, envelope.body.id]);
});

test("a report is refused with another platform key, or another key for an epoch", async (t) => {
  const { ada, zoe, bot, report } = await joined(t);

  assert.equal((await report({}, 403, newKey())).error.code, "server_not_listed");
  const keys = [{ ...bot.keys[0], public_key: newKey().publicKey }];
  assert.equal((await report({ bot: { ...bot, keys } }, 401)).error.code, "signer_key_mismatch");
  assert.equal((await ada.keysOf(zoe.address)).current.public_key, zoe.key.publicKey);
});
