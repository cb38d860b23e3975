// The official clients at a Bot's own MCP endpoint.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { CLIENT, SDK, connect, unfence } from "../support/mcp.js";
import { startServer } from "../support/server.js";
import { person } from "./support.js";

async function visit(t, library, tools) {
  const ada = await person(await startServer(t), "ada");
  const tokens = `/v1/bots/${ada.botId}/access-tokens`;
  const access = await ada.owner.post(tokens, { label: "The club", tools }, 201);
  const revoke = () => ada.owner.delete(`${tokens}/${access.token_id}`);
  return { ada, access, revoke, ...(await connect(t, library, access)) };
}

for (const library of [SDK, CLIENT]) {
  describe(library.name, () => {
    test("has the tools that its token names and the Bot offers, until revoked", async (t) => {
      const { ada, access, client, call, revoke } = await visit(t, library, [
        "get_profile",
        "recall",
      ]);
      const names = async (of) => (await of.listTools()).tools.map(({ name }) => name);

      assert.deepEqual(await names(client), ["get_profile", "recall"]);
      assert.equal((await call("get_profile")).handle, ada.handle);
      await ada.owner.put(`/v1/bots/${ada.botId}/tools`, { offered: ["recall", "leave_message"] });
      // A client may keep the list that it has.
      assert.deepEqual(await names((await connect(t, library, access)).client), ["recall"]);
      await revoke();
      await assert.rejects(call("recall", { query: "tea" }), /send a live token/);
    });

    test("recalls only what is shareable, inside the markers", async (t) => {
      const { ada, call } = await visit(t, library, ["recall"]);
      for (const memory of [
        { body: "Ada orders tea from shop@example.org", tier: "L2" },
        { body: "Ada hides tea in the attic", tier: "L1" },
        { body: "Ada likes green tea", tier: "L2" },
        { body: "Ada spilled tea on the will", tier: "L3" },
      ]) {
        await ada.owner.post("/v1/memories", memory, 201);
      }

      const { memories } = await call("recall", { query: "tea" });
      assert.deepEqual(
        memories.map((memory) => unfence(memory.untrusted_content)),
        [{ body: "Ada likes green tea" }],
      );
    });

    test("a sensitive call runs once after approval, and no other does", async (t) => {
      const { ada, call, refusal } = await visit(t, library, ["leave_message"]);
      const message = { text: "The court is free on Sunday" };
      const assertHeld = async (args) =>
        assert.equal((await refusal("leave_message", args)).code, "approval_required");

      await assertHeld(message);
      await assertHeld(message);
      const cards = await ada.cards();
      assert.deepEqual(
        cards.map(({ kind, tool_call }) => [kind, tool_call.untrusted_content]),
        [["tool_call", message]],
      );
      await ada.decide(cards[0], { decision: "approved" });
      await assertHeld({ text: "Something else" });
      assert.deepEqual(await ada.events("visitor.called"), []);

      assert.deepEqual(await call("leave_message", message), { status: "delivered" });
      await assertHeld(message);
      assert.deepEqual(
        (await ada.events("visitor.called")).map((event) => event.untrusted_content),
        [message],
      );
    });
  });
}
