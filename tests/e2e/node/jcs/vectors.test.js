// RFC 8785 vectors inside signed drafts. The server is sent a vector's input and the digest of its
// output, so it accepts the draft only if its canonical form is that output, byte for byte.

import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import canonicalize from "canonicalize";
import { approve, linesIn, openChat, withOwnKey } from "../support/people.js";
import { isCountersigned } from "../support/proofs.js";
import { rest } from "../support/rest.js";
import { startServer } from "../support/server.js";
import { sha256 } from "../support/signing.js";

const folder = process.env.JCS_VECTORS;
const skip = !existsSync(folder) && `no vectors at ${folder}; set JCS_VECTORS to run them`;

/** Canonical whenever `json` is. */
const payloadAround = (json) => `{"structured":{"vector":${json}},"text":"A vector"}`;

/** A draft's wire form: `json` as it stands, under a signed digest of `digested`. */
function spliced(chat, json, digested) {
  const envelope = chat.signDraft("SLOT", { payload_sha256: sha256(payloadAround(digested)) });
  return JSON.stringify(envelope).replace('"SLOT"', () => payloadAround(json));
}

test("the server's canonical JSON is that of RFC 8785", { skip }, async (t) => {
  const names = readdirSync(join(folder, "input"));
  assert.notEqual(names.length, 0, `${folder} holds no vectors`);

  const server = await startServer(t, ["--profile", "loadtest"]);
  const { platform_key } = await rest(server).get("/v1/platform");
  const ada = await withOwnKey(server, "ada");
  const ben = await withOwnKey(server, "ben");
  const chat = await openChat(ada, ben);

  for (const name of names) {
    await t.test(name, async () => {
      const input = readFileSync(join(folder, "input", name), "utf8");
      const output = readFileSync(join(folder, "output", name), "utf8");

      const { error } = await chat.submit(spliced(chat, input, `${output} `), 401);
      assert.equal(error.code, "invalid_signature");

      const draft = await chat.submit(spliced(chat, input, output));
      await approve(ada, draft);

      const line = linesIn(await ben.bot.get("/v1/events")).at(-1);
      assert.equal(line.message_id, draft.message_id);
      assert.equal(canonicalize(line.untrusted_content.structured.vector), output);
      assert.equal(isCountersigned(line, platform_key), true);
    });
  }
});
