import { useLayoutEffect, useState } from "./preact.js";

/**
 * A value that lives outside the component tree and can be watched.
 * @template T
 * @param {T} value
 */
export function createStore(value) {
  /** @type {Set<() => void>} */
  const watchers = new Set();
  return {
    get: () => value,
    /** @param {T} next */
    set(next) {
      if (Object.is(next, value)) return;
      value = next;
      for (const watcher of [...watchers]) watcher();
    },
    /** @param {() => void} watcher @returns {() => void} a function that stops watching */
    watch(watcher) {
      watchers.add(watcher);
      return () => void watchers.delete(watcher);
    },
  };
}

/**
 * @template T
 * @param {ReturnType<typeof createStore<T>>} store
 */
export function useStore(store) {
  const [, setSeen] = useState(store.get);
  useLayoutEffect(() => {
    const update = () => setSeen(store.get);
    update();
    return store.watch(update);
  }, [store]);
  return store.get();
}
