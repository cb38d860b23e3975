// The rig of the browser tests.

import assert from "node:assert/strict";
import { startServer } from "../support/server.js";
import { openPage } from "./support/browser.js";
import { screenshot } from "./support/checks.js";
import { person } from "./support/scene.js";
import { NO_LIMITS } from "./support/settings.js";

export { DESKTOP, PHONE, SCREENS } from "./support/browser.js";
export * from "./support/cards.js";
export * from "./support/checks.js";
export * from "./support/controls.js";
export { PASSWORD, befriend, draft, draftInRoom, room, say, sayInRoom } from "./support/scene.js";
export * from "./support/settings.js";
export * from "./support/takings.js";

/**
 * A server that lasts as long as the test `t`, with ways to put people and pages on it. The test
 * fails at its end if a page had a fault.
 */
export async function stage(t, serverOptions = NO_LIMITS) {
  const visits = [];
  // Hooks run in this order, and one that throws skips the rest.
  t.after(async () => {
    for (const [index, { page }] of visits.entries()) {
      if (t.error && !page.isClosed()) await screenshot(page, `failed-${index}`);
      await page.context().close();
    }
  });
  const server = await startServer(t, serverOptions);
  t.after(() =>
    assert.deepEqual(
      visits.flatMap(({ faults }) => faults),
      [],
    ),
  );

  async function open(path, options) {
    const visit = await openPage(server, path, options);
    visits.push(visit);
    return visit.page;
  }

  return { server, open, person: (username, fields) => person(server, username, fields) };
}
