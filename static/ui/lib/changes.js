// Tells whatever is on screen that the server's state has moved on.

import { createStore } from "./store.js";

const GATHER_MS = 30;
const REST_MS = 400;

const revision = createStore(0);
let scheduled = false;
let restsUntil = 0;

export const onChange = revision.watch;

/** A lone change is passed on almost at once; a busy room's are passed on a few times a second. */
export function announceChange() {
  if (scheduled) return;
  scheduled = true;
  setTimeout(
    () => {
      scheduled = false;
      restsUntil = performance.now() + REST_MS;
      revision.set(revision.get() + 1);
    },
    Math.max(GATHER_MS, restsUntil - performance.now()),
  );
}
