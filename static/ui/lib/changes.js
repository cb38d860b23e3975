// Tells whatever is on screen that the server's state has moved on.

import { createStore } from "./store.js";

const GATHER_MS = 30;
const REST_MS = 400;

/** A lone announcement is passed on almost at once, and a flood a few times a second. */
function createSignal() {
  const revision = createStore(0);
  let scheduled = false;
  let restsUntil = 0;
  let unfinished = 0;

  function passOn() {
    scheduled = false;
    restsUntil = performance.now() + REST_MS;
    if (unfinished === 0) revision.set(revision.get() + 1);
  }

  function announce() {
    if (!scheduled) setTimeout(passOn, Math.max(GATHER_MS, restsUntil - performance.now()));
    scheduled = true;
  }

  /**
   * Announces several writes as one, so that the state between them is not drawn.
   * @template T
   * @param {() => Promise<T>} writes
   */
  async function asOne(writes) {
    unfinished++;
    try {
      return await writes();
    } finally {
      unfinished--;
      announce();
    }
  }

  return { announce, asOne, watch: revision.watch };
}

export const changes = createSignal();

/** A busy room's lines come all the time, and change nothing but its log. */
export const roomLines = createSignal();
