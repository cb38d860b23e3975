// A room and a bounded stretch of its log. However large the room, a change costs one small request.

import { api } from "../../lib/api.js";
import { useLoad } from "../../lib/data.js";
import { useMemo } from "../../lib/preact.js";
import { withQuery } from "../../lib/url.js";
import { pathOf } from "./facts.js";

/** @import { Room } from "./types.js" */

const PAGE = 100;
const MOST_KEPT = 300;
/** A crowd's joins and leaves are not announced, and they change its count. */
const POLL_MS = 15_000;

/**
 * @param {string} room_id
 * @param {{ after?: number, before?: string | null }} span
 * @returns {Promise<Room>} the room with the newest events of that span
 */
function read(room_id, span) {
  const query = { ...span, newest: true, limit: PAGE, events: "inbox", members: "none" };
  return api.get(withQuery(pathOf({ room_id }), query));
}

/** @param {Room | undefined} known @param {Room} news what came after it */
function merge(known, news) {
  // More than a page has come, so the two do not meet. What lies between is one step back.
  if (!known || news.next_before !== null) return news;
  const all = [...known.events, ...news.events];
  const events = all.slice(-MOST_KEPT);
  const next_before = events.length < all.length ? events[0].event_cursor : known.next_before;
  return { ...news, events, next_before };
}

/**
 * @param {string} id
 * @param {string | null} before a cursor to stay before; null follows the room's end
 */
export function useRoom(id, before) {
  const key = `${id} ${before}`;
  const follow = useMemo(() => {
    /** @type {Room | undefined} */
    let known;
    return async () => {
      known = merge(known, await read(id, { after: known?.event_cursor, before }));
      return known;
    };
  }, [key]);
  return useLoad(key, follow, { pollMs: POLL_MS, showsRoomLines: true });
}
