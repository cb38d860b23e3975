import { createStore } from "./store.js";
import { token } from "./token.js";

/**
 * A store for each key, for unfinished work that must outlast the page that shows it. All are
 * forgotten when the login changes.
 * @template T
 * @param {T} initial
 */
export function keptStores(initial) {
  /** @type {Map<string, ReturnType<typeof createStore<T>>>} */
  const stores = new Map();
  token.watch(() => stores.clear());

  return (/** @type {string} */ key) => {
    const store = stores.get(key) ?? createStore(initial);
    stores.set(key, store);
    return store;
  };
}
