// A line that the owner types is held on a card like any other. Pressing Send has decided that card
// already, unless it shows something more than the owner typed.

import { api } from "../../lib/api.js";
import { changes } from "../../lib/changes.js";
import { url } from "../../lib/url.js";
import { decide, isClean } from "./desk.js";
import { kindOf } from "./kinds/index.js";

/** @typedef {{ approval_id?: string | null }} Held */

/** @param {string} id @param {string} text */
async function approveAsTyped(id, text) {
  /** @type {Promise<import("../../lib/types.js").Card>} */
  const asked = api.get(url`/v1/approvals/${id}`);
  // The line is submitted by now. Whatever keeps it from leaving, its card is there to decide.
  const card = await asked.catch(() => null);
  if (card?.status !== "pending" || !isClean(card)) return;
  if (kindOf(card).line?.text === text) await decide(card, true);
}

/**
 * @param {string} path the route that takes a line for a chat or for a room
 * @param {{ text: string } & Record<string, unknown>} line
 * @returns {Promise<{ conversation_id: string }>} a room's line has no conversation
 */
export const sendTyped = (path, line) =>
  changes.asOne(async () => {
    /** @type {Held & { message?: Held, conversation_id: string }} */
    const sent = await api.post(path, { ...line, typed_by_owner: true });
    const { approval_id } = sent.message ?? sent;
    if (approval_id) await approveAsTyped(approval_id, line.text);
    return sent;
  });
