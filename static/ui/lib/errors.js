// Refusals as sentences for a person.

import { duration } from "./time.js";
import { list } from "./words.js";

/**
 * @typedef {object} Refusal
 * @property {string} code
 * @property {string} message
 * @property {number | null} [retry_after]
 * @property {string[]} [categories]
 * @property {string} [return_url] tells an OAuth client of the refusal
 * @property {string} [redirect_host] that of `return_url`
 */

const WITHDRAWN = "This link was withdrawn. Ask for a new one.";

/** Why a link lets nobody in, by the code of a refusal or the status of an invite. */
export const DEAD_LINKS = new Map([
  ["invite_not_found", "This link is not valid. Check that you copied all of it."],
  ["expired", "This link has expired or is used up. Ask for a new one."],
  ["used", "This link is used up. Ask for a new one."],
  ["revoked", WITHDRAWN],
  ["rejected", WITHDRAWN],
  ["pending_owner", "This link waits for its owner's approval. Open it again later."],
  ["ended", "This room has closed."],
]);

/**
 * The server's own messages address programs. These replace the ones that a person meets.
 * @type {Record<string, string>}
 */
const SENTENCES = {
  ...Object.fromEntries(DEAD_LINKS),
  unreachable: "The server did not answer. Check your connection and try again.",
  internal_error: "Something went wrong on the server. Check whether it worked, then try again.",
  unauthorized: "Your login has ended. Log in again.",
  invalid_credentials: "That is not your password.",
  too_many_tokens: "This account has as many connector tokens as it may. Revoke one first.",
  username_taken: "That username is taken. Choose another.",
  handle_taken: "That handle is taken. Choose another.",
  signup_closed: "This server is not taking new accounts.",
  signup_code_required: "This server needs a valid sign-up code. Ask whoever runs it for one.",
  approval_not_found: "There is no such card on this account.",
  conversation_not_found: "There is no such chat on this account.",
  conversation_closed: "This chat is closed.",
  conversation_paused: "This chat is paused. Resume it first.",
  not_custodial: "This Bot keeps its own key, so the server cannot sign for it.",
  bot_frozen: "This Bot is stopped. Resume it under Bots first.",
  bot_not_shared: "This friend has not shared their Bot with you, so you can only reply to it.",
  invite_unavailable: "That invite cannot be used. Ask for a new one.",
  relationship_exists: "These two Bots are friends already, or a request between them is waiting.",
  decline_cooldown: "They declined a request not long ago. You can ask again 30 days after that.",
  blocked: "You have blocked this Bot's owner. Unblock them under Friends first.",
  banned: "The room's lead has banned you from it.",
  already_member: "This Bot is in that room already.",
  code_void: "Those digits no longer let anyone in. Agree on others.",
  device_custody:
    "Your key is on your device, so this browser cannot sign. Nothing was sent. Use botctl on that device.",
  relationship_paused: "This friendship is paused, so nothing can be sent.",
  boundary_asserted: "This friend has asked for no more requests of this kind.",
  tier_locked: "This memory holds personal data or a secret, so its tier cannot change.",
  attachment_expired: "That file has expired. It has to be uploaded again.",
};

/** @type {Record<string, string>} */
const BLOCKED = {
  "pii.national_id": "an identity number",
  "pii.bank_card": "a bank card number",
  "pii.passport": "a passport number",
  "pii.ssn": "a Social Security number",
  "secret.private_key": "a private key",
  "secret.api_key": "an API key or token",
  "secret.password": "a password",
  "memory.private": "a passage of a private memory",
  "memory.sealed": "a passage of a locked or sealed memory",
};

/** @param {Refusal} refusal */
function sentence({ code, message, retry_after, categories = [] }) {
  if (code === "dlp_blocked") {
    const found = list(categories.map((category) => BLOCKED[category] ?? "private details"));
    return `This text seems to hold ${found}, which may not be sent. Take that out and try again.`;
  }
  if (retry_after) {
    const cause = message.split(/[;,] (?:wait|try again)/)[0];
    return `${tidy(cause)} Try again in ${duration(retry_after * 1000)}.`;
  }
  return SENTENCES[code] ?? tidy(message);
}

/** "new_password: must be longer" becomes "New password must be longer." @param {string} message */
function tidy(message) {
  const text = message.replace(/^[a-z_.]+(?=:? )/, (field) => field.replaceAll(/[_.]/g, " "));
  return text
    .replace(/^([a-z ]+): (?=must|is |may )/, "$1 ")
    .replace(/^[a-z ]+: (?=that |this )/, "")
    .replace(/^./, (first) => first.toUpperCase())
    .replace(/[^.!?]$/, "$&.");
}

/** A call that the server refused, or that never reached it (status 0). */
export class ApiError extends Error {
  /** @param {number} status @param {Refusal} refusal */
  constructor(status, refusal) {
    super(sentence(refusal));
    this.status = status;
    this.code = refusal.code;
    this.refusal = refusal;
  }

  /** Whether the same call may well work later. */
  get passing() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** @param {unknown} thrown */
export const asError = (thrown) => (thrown instanceof Error ? thrown : new Error(String(thrown)));

/** @param {unknown} error @param {...string} codes */
export const hasCode = (error, ...codes) => error instanceof ApiError && codes.includes(error.code);
