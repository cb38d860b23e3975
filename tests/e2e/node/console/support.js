// The rig of the browser tests.

import { startServer } from "../support/server.js";
import { openPage } from "./support/browser.js";
import { person } from "./support/scene.js";

export { DESKTOP, PHONE, SCREENS } from "./support/browser.js";
export * from "./support/checks.js";
export { PASSWORD, befriend, draft, draftInRoom, room, say, sayInRoom } from "./support/scene.js";

/** A server that lasts as long as the test `t`, with ways to put people and pages on it. */
export async function stage(t, serverOptions = ["--profile", "loadtest"]) {
  const server = await startServer(t, serverOptions);
  return {
    server,
    person: (username, fields) => person(server, username, fields),
    open: (path, options) => openPage(t, server, path, options),
  };
}
