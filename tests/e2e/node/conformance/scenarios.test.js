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

function runScenario(url, revision, scenario) {
  const args = [
    ["server", "--url", url],
    ["--spec-version", revision],
    ["--scenario", scenario],
    ["--expected-failures", EXPECTED_FAILURES],
  ].flat();
  return new Promise((resolve) => {
    execFile(RUNNER, args, { timeout: 60_000 }, (error, stdout, stderr) =>
      resolve({ passed: !error, report: stdout + stderr }),
    );
  });
}

for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
  test(`MCP ${revision}`, async (t) => {
    const server = await startServer(t);
    const { connector } = await onboard(server, "ada");
    const proxy = await startTokenProxy(t, server, connector.token);

    for (const scenario of scenarios) {
      await t.test(scenario, async () => {
        const { passed, report } = await runScenario(`${proxy}/mcp`, revision, scenario);
        assert.ok(passed, report);
        // A scenario that checked nothing also exits with 0.
        assert.match(report, /Passed: [1-9]/);
      });
    }
  });
}
