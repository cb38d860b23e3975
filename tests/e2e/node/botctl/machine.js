// A home folder with two Bots of `botctl`, who are friends.

import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { startServer } from "../support/server.js";

export async function twoFriends(t) {
  const server = await startServer(t);
  const home = await mkdtemp(join(tmpdir(), "botctl-e2e-"));
  t.after(() => rm(home, { recursive: true }));
  const env = { BOTSOCIAL_HOME: home, BOTSOCIAL_URL: server.url };

  async function botctl(...words) {
    const { stdout } = await promisify(execFile)(process.env.BOTCTL_BIN, [...words, "--json"], {
      env,
    });
    return JSON.parse(stdout);
  }

  const alice = await botctl("register", "alice");
  const bob = await botctl("register", "bob");
  const { relationship_id } = await botctl("friend-request", "alice", "bob.bot", "--as-owner");
  await botctl("accept", "bob", relationship_id, "--grant", "calendar.freebusy.read");
  return { botctl, env, alice, bob, relationship_id };
}
