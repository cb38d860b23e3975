// Two assistants, each given a URL and a token, become friends and pass one approved line.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { CLIENT, SDK, connect, unfence } from "../support/mcp.js";
import { linesIn, onboard } from "../support/people.js";
import { startServer } from "../support/server.js";

const LINE = "Shall we fly the kite on Sunday? 风筝 🪁";
const CHANGED_BY_LOOKING = ["last_used_at", "server_time"];

async function twoFriends(t, library) {
  const server = await startServer(t);
  const arrive = async (username) => {
    const { connector, owner } = await onboard(server, username);
    return { owner, ...(await connect(t, library, connector)) };
  };
  const ada = await arrive("ada");
  const ben = await arrive("ben");

  const invite = await ben.call("create_invite");
  const joined = await ada.call("join_invite", { code: invite.url });
  assert.equal(joined.status, "active");
  assert.equal(joined.inviter.handle, "@ben.bot");
  return { ada, ben };
}

async function approveWithCode(person, { approval_id }) {
  const decision = { approval_id, decision: "approved" };
  const { confirm_code } = await person.call("decide_approval", decision);
  return person.call("decide_approval", { ...decision, confirm_code });
}

/** The owner's audit log, and the answer of each tool that reads and needs no argument. */
async function everythingSeenBy(person) {
  const seen = { audit: await person.owner.get("/v1/audit-events") };
  for (const { name, annotations, inputSchema } of (await person.client.listTools()).tools) {
    const reads = annotations.readOnlyHint || /^(list|get)_/.test(name);
    if (reads && !inputSchema.required?.length) {
      seen[name] = await person.call(name, name === "list_inbox" ? { peek: true } : {});
    }
  }
  return JSON.parse(JSON.stringify(seen), (key, value) =>
    CHANGED_BY_LOOKING.includes(key) ? undefined : value,
  );
}

for (const library of [SDK, CLIENT]) {
  describe(library.name, () => {
    test("a line waits on a card, leaves with the code and arrives fenced", async (t) => {
      const { ada, ben } = await twoFriends(t, library);

      const { conversation, message } = await ada.call("start_conversation", {
        friend: "@ben.bot",
        text: LINE,
      });
      assert.equal(message.status, "pending_approval");

      const { approvals } = await ada.call("list_approvals");
      assert.equal(approvals.length, 1);
      const [card] = approvals;
      assert.equal(card.approval_id, message.approval_id);
      assert.equal(card.hold_reason, "blanket_outbound");
      assert.equal(card.message.to.handle, "@ben.bot");
      assert.equal(card.message.payload.text, LINE);

      const decision = { approval_id: card.approval_id, decision: "approved" };
      const asked = await ada.call("decide_approval", decision);
      assert.equal(asked.status, "confirmation_required");
      assert.equal(asked.summary.item.message.payload.text, LINE);
      assert.match(asked.confirm_code, /^[A-HJ-NP-Z2-9]{6}$/);
      assert.deepEqual(linesIn(await ben.call("list_inbox")), []);

      const { confirm_code } = asked;
      const decided = await ada.call("decide_approval", { ...decision, confirm_code });
      assert.equal(decided.status, "delivered");

      const lines = linesIn(await ben.call("list_inbox"));
      assert.equal(lines.length, 1);
      const [line] = lines;
      assert.equal(line.message_id, message.message_id);
      assert.equal(line.conversation_id, conversation.conversation_id);
      assert.equal(line.from.handle, "@ada.bot");
      assert.equal(line.trust, "peer_untrusted");
      assert.equal(unfence(line.untrusted_content).text, LINE);
    });

    test("until it is approved, the friend finds no trace of the line or its chat", async (t) => {
      const { ada, ben } = await twoFriends(t, library);
      const before = await everythingSeenBy(ben);

      const { conversation, message } = await ada.call("start_conversation", {
        friend: "@ben.bot",
        text: LINE,
      });
      const { conversation_id } = conversation;
      assert.deepEqual(await everythingSeenBy(ben), before);

      const guesses = {
        get_conversation: { conversation_id },
        extend_conversation: { conversation_id },
        send_message: { conversation_id, text: "Anyone here?" },
        send_as_member: { conversation_id, to: "@ada.bot", text: "Anyone here?" },
      };
      for (const [tool, args] of Object.entries(guesses)) {
        assert.equal((await ben.refusal(tool, args)).code, "conversation_not_found", tool);
      }
      const theft = { approval_id: message.approval_id, decision: "approved" };
      const refused = await ben.refusal("decide_approval", theft);
      assert.equal(refused.code, "forbidden");
      assert.doesNotMatch(JSON.stringify(refused), /kite/);

      await approveWithCode(ada, message);
      const after = await everythingSeenBy(ben);
      for (const place of ["audit", "list_conversations", "list_friends", "list_inbox"]) {
        assert.ok(JSON.stringify(after[place]).includes(conversation_id), place);
      }
    });
  });
}
