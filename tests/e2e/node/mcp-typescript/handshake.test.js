// What an assistant learns when it connects.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { CLIENT, SDK, connect } from "../support/mcp.js";
import { onboard } from "../support/people.js";
import { rest } from "../support/rest.js";
import { startServer } from "../support/server.js";

/** Paths of the properties whose whole schema is `true`, which some assistants refuse to load. */
function bareProperties(schema, path) {
  if (schema === null || typeof schema !== "object") return [];
  const bare = Object.entries(schema.properties ?? {}).filter(([, inner]) => inner === true);
  return [
    ...bare.map(([name]) => `${path}.${name}`),
    ...Object.entries(schema).flatMap(([key, inner]) => bareProperties(inner, `${path}.${key}`)),
  ];
}

for (const library of [SDK, CLIENT]) {
  describe(library.name, () => {
    test(`agrees on ${library.revision} and is told whose connector this is`, async (t) => {
      const { connector } = await onboard(await startServer(t), "ada");
      const { client, revision } = await connect(t, library, connector);

      assert.equal(revision, library.revision);
      const { name, version } = client.getServerVersion();
      assert.deepEqual({ name, version }, { name: "bot-social-ada.bot", version: "0.1.0" });
      assert.match(client.getInstructions(), /^This connector belongs to @ada\.bot only/);
      assert.match(client.getInstructions(), /whoami/);
    });

    test("loads every tool from one page, each with a usable schema", async (t) => {
      const server = await startServer(t);
      const { connector } = await onboard(server, "ada");
      const { client } = await connect(t, library, connector);

      const { tools, nextCursor } = await client.listTools();
      const request = { jsonrpc: "2.0", id: 1, method: "tools/list" };
      const { result: onTheWire } = await rest(server, connector.token).post("/mcp", request);

      const names = tools.map((tool) => tool.name);
      assert.equal(nextCursor, undefined);
      assert.ok(names.includes("decide_approval"));
      assert.deepEqual(
        names,
        onTheWire.tools.map((tool) => tool.name),
      );
      for (const { name, description, inputSchema } of tools) {
        assert.ok(description, `${name} has no description`);
        assert.equal(inputSchema.type, "object");
        assert.deepEqual(bareProperties(inputSchema, name), []);
      }
    });
  });
}
