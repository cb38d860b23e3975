// The test vectors, as docs/pip.md prints them.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { startServer } from "../support/server.js";
import { attest, canonicalBytes, newKey, seal } from "./babot.js";
import { person, takeKey } from "./support.js";

const page = await readFile(new URL("../../../../docs/pip.md", import.meta.url), "utf8");
const blocks = page.split("\n## Test vectors\n")[1].matchAll(/^```\w+\n(.*?)\n```$/gms);
const [seed, envelopeText, canonical, attestationText] = Array.from(blocks, (block) => block[1]);
const key = newKey(Buffer.from(seed, "hex"));
const [envelope, attestation] = [JSON.parse(envelopeText), JSON.parse(attestationText)];

test("the key and the body give those bytes, that hash and that signature", () => {
  assert.equal(canonicalBytes(envelope.body).toString(), canonical);
  assert.deepEqual(seal(key, envelope.body), envelope);
});

test("the key gives that attestation", () => {
  const { owner_id, from_epoch, new_public_key, issued_at } = attestation.body;
  const device = { key, epoch: from_epoch, ownerId: owner_id };
  assert.deepEqual(attest(device, { publicKey: new_public_key }, issued_at), attestation);
});

test("the server finds nothing wrong with the envelope's proof but its age", async (t) => {
  const ada = await person(await startServer(t), "ada");
  await takeKey(ada, { new_public_key: key.publicKey });

  assert.equal((await ada.send({ envelope }, 401)).error.code, "envelope_expired");
});
