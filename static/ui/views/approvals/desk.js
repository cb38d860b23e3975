// The owner's unfinished work on each card. It lives outside the components, so an edit survives
// reloads and a visit to another page, and no way of approving can pass it over.

import { api } from "../../lib/api.js";
import { asError } from "../../lib/errors.js";
import { keptStores } from "../../lib/kept.js";
import { url } from "../../lib/url.js";
import { findingsOf, isPaused } from "./findings.js";
import { kindOf } from "./kinds/index.js";

/** @import { Card } from "../../lib/types.js" */

/**
 * @typedef {object} Desk
 * @property {import("./kinds/index.js").Fields} [fields] while the editor is open
 * @property {import("./kinds/index.js").Fields} [choice] once the chooser has been used
 * @property {string} [note] while the note is open
 * @property {boolean} [busy]
 * @property {string} [done] what was done, once the owner has decided
 * @property {Error} [error]
 */

const desks = keptStores(/** @type {Desk} */ ({}));

/** @param {Card} card */
export const deskOf = (card) => desks(card.approval_id);

/** @param {Card} card @param {Desk} changes */
export const update = (card, changes) => deskOf(card).set({ ...deskOf(card).get(), ...changes });

/** @param {Card} card */
export function isEdited(card) {
  const { fields = {}, choice } = deskOf(card).get();
  return Object.entries(fields).some(
    ([name, value]) => value !== kindOf(card, choice).editor?.drafted[name],
  );
}

/** Whether taking the card away would lose an edit, or news of a decision. @param {Card} card */
export function holdsWork(card) {
  const { busy, error } = deskOf(card).get();
  return Boolean(busy || error) || isEdited(card);
}

/** Whether a card is only a line, with nothing to look into. @param {Card} card */
export function isClean(card) {
  const { line, sharesIntent } = kindOf(card);
  if (!line || sharesIntent) return false;
  return findingsOf(card, line).length === 0 && !isPaused(card) && !isEdited(card);
}

/** @type {Record<string, string>} */
const FAILURES = {
  calendar_conflict: "That time is already taken. The card is still waiting for you.",
  meeting_in_past: "That time has passed, so nothing was booked. The card is settled.",
  invite_not_found: "That invitation no longer exists. The card is settled.",
  invite_expired: "That invitation has lapsed. The card is settled.",
};

/** @param {Card} card @param {boolean} approve */
function decision(card, approve) {
  const { fields, choice, note } = deskOf(card).get();
  const note_to_bot = note?.trim() || undefined;
  if (!approve) return { decision: "rejected", note_to_bot };
  const { chooser, editor } = kindOf(card, choice);
  const approval = { decision: "approved", note_to_bot, ...chooser?.request() };
  if (!fields || !isEdited(card)) return approval;
  return { ...approval, decision: "approved_with_edits", ...editor?.request(fields) };
}

/**
 * Sends the decision with the edit and note as they stand. A failure stays on the card's desk.
 * @param {Card} card
 * @param {boolean} approve
 * @returns {Promise<string | undefined>} what was done, if it was
 */
export async function decide(card, approve) {
  const { busy, done: doneBefore } = deskOf(card).get();
  if (busy || doneBefore) return undefined;
  update(card, { busy: true });
  try {
    /** @type {{ status: string, reason?: string }} */
    const { status, reason = "" } = await api.post(
      url`/v1/approvals/${card.approval_id}/decision`,
      decision(card, approve),
    );
    if (status === "failed") throw new Error(FAILURES[reason] ?? "That could not be done.");
    const { approved, rejected = "Rejected" } = kindOf(card);
    const done = approve ? approved : status === "closed" ? "Closed. Nothing was sent" : rejected;
    deskOf(card).set({ done });
    return done;
  } catch (thrown) {
    update(card, { busy: false, error: asError(thrown) });
    return undefined;
  }
}
