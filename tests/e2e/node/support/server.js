// A server process on a free loopback port, with a data folder of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const LIFETIME_MS = 120_000;

/**
 * Starts a server that lasts as long as the test `t`. Each start reads the variables in its `env`,
 * and changes its `url` unless they name a `PORT`.
 */
export async function startServer(t, options = []) {
  const binary = process.env.BOTSOCIAL_BIN;
  assert.ok(binary, "BOTSOCIAL_BIN must name the server");
  const folder = await mkdtemp(join(tmpdir(), "botsocial-e2e-"));
  let child;

  async function start() {
    // The bare environment and folder keep a developer's own settings and database out of reach.
    child = spawn(binary, ["serve", ...options], {
      cwd: folder,
      env: { HOST: "127.0.0.1", PORT: "0", DATA_DIR: join(folder, "data"), ...server.env },
      stdio: ["ignore", "pipe", "inherit"],
      timeout: LIFETIME_MS,
      killSignal: "SIGKILL",
    });
    await once(child, "spawn");
    server.url = await announcedUrl(child.stdout);
  }

  async function stop(signal) {
    if (!child?.kill(signal)) return;
    await once(child, "exit");
  }

  const server = {
    env: {},
    start,
    stop,
    async restart(signal) {
      await stop(signal);
      await start();
    },
  };
  t.after(async () => {
    await stop("SIGKILL");
    await rm(folder, { recursive: true });
  });
  await start();
  return server;
}

function announcedUrl(output) {
  return new Promise((resolve, reject) => {
    createInterface({ input: output })
      .on("line", (line) => {
        const found = line.match(/listening on (http:\/\/\S+)/);
        if (found) resolve(found[1]);
      })
      .on("close", () => reject(new Error("the server ended before it listened")));
  });
}
