// Envelopes that were altered, or have been seen before.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openChat, withOwnKey } from "../support/people.js";
import { startServer } from "../support/server.js";

async function chatting(t) {
  const server = await startServer(t);
  const ada = await withOwnKey(server, "ada");
  const chat = await openChat(ada, await withOwnKey(server, "ben"));
  return {
    server,
    chat,
    refusalOf: async (envelope) => (await chat.submit(envelope, 401)).error.code,
    waitingTexts: async () =>
      (await ada.owner.get("/v1/approvals")).approvals.map((card) => card.message.payload.text),
  };
}

test("an envelope that changed after signing is refused", async (t) => {
  const { chat, refusalOf, waitingTexts } = await chatting(t);
  const envelope = chat.signDraft({ text: "Meet at the north gate" });
  const { payload, payload_sha256 } = chat.signDraft({ text: "Meet at the south gate" });

  for (const change of [{ payload }, { payload, payload_sha256 }, { nonce: "new" }, { extra: 1 }]) {
    assert.equal(await refusalOf({ ...envelope, ...change }), "invalid_signature");
  }

  await chat.submit(envelope);
  assert.deepEqual(await waitingTexts(), ["Meet at the north gate"]);
});

test("a replay is refused, even after the server was killed", async (t) => {
  const { server, chat, refusalOf, waitingTexts } = await chatting(t);
  const early = chat.signDraft({ text: "Order one cake" });
  const late = chat.signDraft({ text: "Add twelve candles" });

  await chat.submit(early);
  assert.equal(await refusalOf(early), "replay_detected");

  await chat.submit(late);
  await server.restart("SIGKILL");
  assert.equal(await refusalOf(early), "replay_detected");
  assert.equal(await refusalOf(late), "replay_detected");

  await chat.submit(chat.signDraft({ text: "Collect it at noon" }));
  assert.deepEqual(await waitingTexts(), [
    "Order one cake",
    "Add twelve candles",
    "Collect it at noon",
  ]);
});
