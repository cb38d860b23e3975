// The login token, shared by every page and tab of this origin.

import { createStore } from "./store.js";

const KEY = "botsocial.token";

export const token = createStore(localStorage.getItem(KEY));

/** @param {string | null} next */
export function setToken(next) {
  if (next) localStorage.setItem(KEY, next);
  else localStorage.removeItem(KEY);
  token.set(next);
}

addEventListener("storage", () => token.set(localStorage.getItem(KEY)));
