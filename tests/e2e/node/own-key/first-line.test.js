// Bots that keep their own keys, speaking REST.

import assert from "node:assert/strict";
import { createPrivateKey, createPublicKey } from "node:crypto";
import { test } from "node:test";
import { approve, linesIn, signUp, withOwnKey } from "../support/people.js";
import { rest } from "../support/rest.js";
import { startServer } from "../support/server.js";
import { signer } from "../support/signing.js";

const LINE = "The pears are ripe. Bring a basket 🧺";

test("two Bots become friends and pass a line, each step approved by an owner", async (t) => {
  const server = await startServer(t);
  const ada = await withOwnKey(server, "ada");
  const ben = await withOwnKey(server, "ben");

  const invite = await ben.bot.post("/v1/invites", ben.sign("invite.create", {}), 201);
  assert.equal(invite.status, "pending_owner");
  assert.equal((await approve(ben, invite)).status, "active");

  const joining = ada.sign("invite.join", { code: invite.code });
  const join = await ada.bot.post(`/v1/invites/${invite.code}/join`, joining, 201);
  assert.equal(join.status, "pending_requester_owner");
  assert.equal((await approve(ada, join)).status, "active");

  const opening = ada.sign(
    "conversation.create",
    { peer_bot_id: ben.botId, intent: { type: "general_chat", summary: "About the pears" } },
    { to: ben.botId },
  );
  const { conversation_id } = await ada.bot.post("/v1/conversations", opening, 201);
  const drafting = ada.sign("message.draft", { text: LINE }, { conversation_id });
  const draft = await ada.bot.post(`/v1/conversations/${conversation_id}/messages`, drafting, 202);
  assert.equal(draft.status, "pending_approval");

  const { approvals } = await ada.owner.get("/v1/approvals");
  assert.deepEqual(
    approvals.map((card) => [card.approval_id, card.message.to.handle, card.message.payload.text]),
    [[draft.approval_id, "@ben.bot", LINE]],
  );
  for (const path of ["/v1/events", "/v1/conversations", `/v1/conversations/${conversation_id}`]) {
    assert.doesNotMatch(JSON.stringify(await ben.bot.get(path)), /pears/, path);
  }
  const audit = JSON.stringify(await ben.owner.get("/v1/audit-events"));
  for (const trace of ["pears", draft.message_id, drafting.payload_sha256]) {
    assert.ok(!audit.includes(trace), `the friend's audit log holds ${trace}`);
  }

  assert.equal((await approve(ada, draft)).status, "delivered");
  const lines = linesIn(await ben.bot.get("/v1/events"));
  assert.deepEqual(
    lines.map((line) => [line.message_id, line.from.handle, line.untrusted_content]),
    [
      [
        draft.message_id,
        "@ada.bot",
        { text: LINE, structured: null, intent_summary: "About the pears" },
      ],
    ],
  );
});

test("a private key that the server made loads in Node and signs", async (t) => {
  const server = await startServer(t);
  const owner = await signUp(server, "ada");
  const { bot_id, bot_token, key } = await owner.post("/v1/bots", { handle: "ada.bot" }, 201);

  const privateKey = createPrivateKey(key.private_key_pem);
  assert.equal(privateKey.asymmetricKeyType, "ed25519");
  assert.equal(createPublicKey(privateKey).export({ format: "jwk" }).x, key.public_key);

  const sign = signer({ botId: bot_id, kid: key.kid, privateKey });
  const invite = await rest(server, bot_token).post("/v1/invites", sign("invite.create", {}), 201);
  assert.equal(invite.bot.handle, "@ada.bot");
});
