// What waits for the owner: loaded once, for both the badge and the views.

import { api } from "./api.js";
import { useLoad } from "./data.js";
import { createContext, useContext } from "./preact.js";

/** @import { Card, Relationship } from "./types.js" */
/** @typedef {{ cards: Card[], requests: Relationship[] }} Todo */

/** Cards lapse without an event until somebody reads them. */
const POLL_MS = 60_000;

/** @returns {Promise<Todo>} */
async function loadTodo() {
  /** @type {[Promise<{ approvals: Card[] }>, Promise<{ relationships: Relationship[] }>]} */
  const calls = [api.get("/v1/approvals"), api.get("/v1/relationships")];
  const [{ approvals }, { relationships }] = await Promise.all(calls);
  const requests = relationships.filter(
    ({ status, direction }) => status === "pending_target" && direction === "incoming",
  );
  return { cards: approvals, requests };
}

export const useTodoSource = () => useLoad("todo", loadTodo, { pollMs: POLL_MS });

export const TodoContext = createContext(
  /** @type {import("./data.js").Loaded<Todo>} */ ({ reload: async () => {} }),
);

export const useTodo = () => useContext(TodoContext);

/** How many things wait. */
export function useWaiting() {
  const { data } = useTodo();
  return data ? data.cards.length + data.requests.length : 0;
}
