// The example Bots run as their comments say.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { unfence } from "../support/mcp.js";
import { twoFriends } from "./machine.js";

const near = (path) => join(import.meta.dirname, path);
const EXAMPLES = {
  Rust: [join(dirname(process.env.BOTCTL_BIN), "examples/bot")],
  Python: [near("../../.venv/bin/python"), near("../../../../docs/examples/bot.py")],
};

for (const [language, [program, ...words]] of Object.entries(EXAMPLES)) {
  test(`the Bot in ${language} drafts an answer, which leaves once it is approved`, async (t) => {
    const { botctl, bob } = await twoFriends(t);
    const bot = spawn(program, [...words, bob.config], {
      env: {},
      stdio: ["ignore", "pipe", "inherit"],
    });
    try {
      const printed = createInterface({ input: bot.stdout })[Symbol.asyncIterator]();
      assert.equal((await printed.next()).value, "Listening");

      const data = ["--structured", '{"id":9007199254740993}'];
      const draft = await botctl("chat", "alice", "bob.bot", "Tennis on Saturday, 张三?", ...data);
      await botctl("approve", "alice", draft.approval_id);
      const [, card] = (await printed.next()).value.match(/^Drafted (apr_\w+): pending_approval$/);
      await botctl("approve", "bob", card);
      const { messages } = await botctl("show", "alice", draft.conversation_id);
      assert.equal(unfence(messages[1].untrusted_content).text, "That was 4 words.");
    } finally {
      bot.kill();
    }
  });
}
