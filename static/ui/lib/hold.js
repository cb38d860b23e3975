// The second half of a double tap or a doubled key must not decide a card that the first half
// uncovered or focused.

import { createStore } from "./store.js";

const holds = createStore(0);

export const onHold = holds.watch;

/** Makes every card ignore decisions for a moment. */
export const holdCards = () => holds.set(holds.get() + 1);
