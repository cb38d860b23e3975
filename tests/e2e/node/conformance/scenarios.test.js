// The official MCP conformance scenarios that apply to a server with tools of its own.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { onboard } from "../support/people.js";
import { startServer } from "../support/server.js";
import { startTokenProxy } from "./token-proxy.js";

const RUNNER = join(import.meta.dirname, "../../node_modules/.bin/conformance");
const EXPECTED_FAILURES = join(import.meta.dirname, "expected-failures.yml");

const SCENARIOS = {
  "2025-11-25": ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"],
  "2026-07-28": [
    "tools-list",
    "dns-rebinding-protection",
    "http-header-validation",
    "caching",
    "server-stateless",
  ],
};

async function assertPasses(...args) {
  const { error, report } = await new Promise((resolve) => {
    execFile(RUNNER, args.flat(), { timeout: 60_000 }, (error, stdout, stderr) =>
      resolve({ error, report: stdout + stderr }),
    );
  });
  assert.ok(!error, report);
  // A scenario that checked nothing also exits with 0.
  assert.match(report, /Passed: [1-9]/);
}

for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
  test(`MCP ${revision}`, async (t) => {
    const server = await startServer(t);
    const { connector } = await onboard(server, "ada");
    const proxy = await startTokenProxy(t, server, connector.token);

    for (const scenario of scenarios) {
      await t.test(scenario, () =>
        assertPasses(
          ["server", "--url", `${proxy}/mcp`],
          ["--spec-version", revision],
          ["--scenario", scenario],
          ["--expected-failures", EXPECTED_FAILURES],
        ),
      );
    }
  });
}

test("the authorization server's metadata", async (t) => {
  const { url } = await startServer(t);
  await assertPasses(
    ["authorization", "--url", url],
    ["--scenario", "authorization-server-metadata-endpoint"],
  );
});
