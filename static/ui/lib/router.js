// Routes live in the hash, so a deep link survives sign-in and never reaches the server.

import { createStore } from "./store.js";

/**
 * @typedef {{ params: Record<string, string>, query: URLSearchParams }} ViewProps
 * @typedef {(props: ViewProps) => import("./preact.js").Children} View
 * @typedef {{ path: string, tab: string, load: () => Promise<{ default: View }> }} Route
 */

function readHash() {
  const [, path, query] = /^#?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { path: `/${segments(path).join("/")}`, query: new URLSearchParams(query) };
}

/** @param {string} path */
const segments = (path) => path.split("/").filter(Boolean);

export const place = createStore(readHash());
addEventListener("hashchange", () => place.set(readHash()));

/**
 * @param {string} hash such as "#/chats"
 * @param {{ replace?: boolean }} [options] `replace` leaves no entry in the history
 */
export function navigate(hash, { replace = false } = {}) {
  if (replace) history.replaceState(null, "", hash);
  else history.pushState(null, "", hash);
  place.set(readHash());
}

/**
 * The values of the pattern's `:names`, or null if the path does not fit it.
 * @param {string} pattern
 * @param {string} path
 */
export function match(pattern, path) {
  const [wanted, given] = [segments(pattern), segments(path)];
  if (wanted.length !== given.length) return null;
  /** @type {Record<string, string>} */
  const params = {};
  for (const [index, part] of wanted.entries()) {
    if (part.startsWith(":")) params[part.slice(1)] = given[index];
    else if (part !== given[index]) return null;
  }
  return params;
}
