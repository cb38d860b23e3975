import { plain } from "./words.js";

/** @type {Record<string, string>} */
const CARDS = {
  outbound_message: "a line",
  face_room_message: "a line for a room",
  action: "a calendar change",
  relationship_request: "a friend request",
  invite: "an invite",
  grant_request: "a request for a permission",
  pip_outbound: "a request or answer to a friend",
  pip_review: "a friend's request or answer",
  tool_call: "an outside call",
};

/** @type {Record<string, string>} */
const DECISIONS = {
  approved: "approved",
  approved_with_edits: "edited and approved",
  rejected: "rejected",
};

/** @type {Record<string, string>} */
const WAYS = { host: ", by a button in your app", confirm_code: ", with a confirm code" };

/** @type {Record<string, string>} */
const ATTEMPTS = {
  "conversation.create": "a new chat",
  "message.draft": "a line",
  "face_room.join": "a guest for a room",
  "calendar.freebusy.read": "a look at busy times",
  "action.draft": "a calendar change",
};

/** @type {Record<string, string>} */
const RULINGS = { allow: "allowed", require_approval: "held for approval", deny: "refused" };

/** @param {string} kind */
const card = (kind) => CARDS[kind] ?? plain(kind);

/** @type {import("../types.js").Family} */
export const approvals = {
  name: "Approvals",
  sentences: {
    "approval.decided": ({ decision, kind, decided_via }, { who }) =>
      `${who} ${DECISIONS[decision]} ${card(kind)}${WAYS[decided_via] ?? ""}`,
    "approval.expired": ({ kind }) => `The card for ${card(kind)} expired`,
    "approval.cancelled": ({ kind, reason }) =>
      `The card for ${card(kind)} was cancelled (${plain(reason)})`,
    "policy.decision": ({ action, decision }, { who }) =>
      `${ATTEMPTS[action] ?? plain(action)} by ${who} was ${RULINGS[decision]}`,
    "policy.denied": (_, { who, it }) => `A try by ${who} to reach ${it} was refused`,
  },
};
