// Hooks that load from the server and stay current.

import { api } from "./api.js";
import { changes, roomLines } from "./changes.js";
import { ApiError, asError } from "./errors.js";
import { useEffect, useMemo } from "./preact.js";
import { createStore, useStore } from "./store.js";
import { withQuery } from "./url.js";

/**
 * @template T
 * @typedef {{ data?: T, error?: Error, reload: () => Promise<void> }} Loaded
 */

/**
 * `pollMs` is for what no event announces; `live: false` ignores changes. Others' lines in a room
 * reload only what `showsRoomLines`.
 * @typedef {{ pollMs?: number, live?: boolean, showsRoomLines?: boolean }} Options
 */

/**
 * Runs one load at a time, so that answers cannot overtake each other.
 * @template T
 * @param {() => Promise<T>} load
 */
function createResource(load) {
  const state = createStore(/** @type {{ data?: T, error?: Error }} */ ({}));
  let running = Promise.resolve();
  let queued = false;

  async function run() {
    queued = false;
    try {
      state.set({ data: await load() });
    } catch (thrown) {
      // A hiccup leaves what is on screen. A refusal means that it is no longer true.
      const passing = thrown instanceof ApiError && thrown.passing;
      state.set({ data: passing ? state.get().data : undefined, error: asError(thrown) });
    }
  }

  function reload() {
    if (!queued) running = running.then(run);
    queued = true;
    return running;
  }

  return { state, reload };
}

/**
 * Loads now and after every change, keeping the last answer until the next has come.
 * @template T
 * @param {string | null} key names all that `load` depends on; null loads nothing
 * @param {() => Promise<T>} load
 * @param {Options} [options]
 * @returns {Loaded<T>}
 */
export function useLoad(key, load, { pollMs, live = true, showsRoomLines } = {}) {
  const { state, reload } = useMemo(() => createResource(load), [key]);

  useEffect(() => {
    if (key === null) return;
    reload();
    return live ? changes.watch(reload) : undefined;
  }, [reload, live]);

  useEffect(() => {
    if (key === null || !live || !showsRoomLines) return;
    return roomLines.watch(reload);
  }, [reload, live, showsRoomLines]);

  useEffect(() => {
    if (key === null || !pollMs) return;
    const timer = setInterval(() => document.hidden || reload(), pollMs);
    return () => clearInterval(timer);
  }, [reload, pollMs]);

  return { ...useStore(state), reload };
}

/**
 * @template T
 * @param {string | null} path
 * @param {Options} [options]
 * @returns {Loaded<T>}
 */
export const useData = (path, options) => useLoad(path, () => api.get(path ?? ""), options);

/**
 * A list that takes `before`. `data` holds its pages, newest first. Every reload fetches them all
 * again, so that no item falls between two pages as new ones arrive.
 * @template {{ next_before: number | null }} Page
 * @param {string} path
 * @returns {Loaded<Page[]> & { loadOlder?: () => Promise<void> }} no `loadOlder` at the end
 */
export function usePages(path) {
  const wanted = useMemo(() => ({ pages: 1 }), [path]);

  const loaded = useLoad(path, async () => {
    /** @type {Page[]} */
    const pages = [await api.get(path)];
    while (pages.length < wanted.pages) {
      const before = pages[pages.length - 1].next_before;
      if (before === null) break;
      pages.push(await api.get(withQuery(path, { before })));
    }
    return pages;
  });

  const { data = [] } = loaded;
  if (data.at(-1)?.next_before == null) return loaded;
  const loadOlder = () => {
    wanted.pages = data.length + 1;
    return loaded.reload();
  };
  return { ...loaded, loadOlder };
}
