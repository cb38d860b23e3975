// Options to start a server with.

import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const NO_LIMITS = ["--profile", "loadtest"];

/** Names a file of these settings, which lasts as long as the test `t`. */
export async function configured(t, ...settings) {
  const folder = await mkdtemp(join(tmpdir(), "botsocial-config-"));
  t.after(() => rm(folder, { recursive: true }));
  const file = join(folder, "config.toml");
  await writeFile(file, settings.join("\n"));
  return ["--config", file];
}
