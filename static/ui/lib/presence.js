import { useData } from "./data.js";
import { withQuery } from "./url.js";

/** @import { Presence } from "./types.js" */

const POLL_MS = 2500;

/**
 * The Bots that are working on an answer. Presence is no event, so this polls while it is mounted.
 * @param {{ bot_id?: string, room_id?: string } | null} where null asks nothing
 */
export function useThinking(where) {
  /** @type {import("./data.js").Loaded<{ presence: Presence[] }>} */
  const { data, error } = useData(where && withQuery("/v1/presence", where), { pollMs: POLL_MS });
  return error || !data ? [] : data.presence.filter(({ state }) => state === "thinking");
}
