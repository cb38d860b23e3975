// What a chat's fields mean to the owner.

/** @import { Chat, ChatState, Intent, Line, OwnBot, PeerLine } from "../../lib/types.js" */

/** The server names a chat's Bots by who opened it. @param {Chat} chat @param {OwnBot[]} bots */
export function sidesOf({ initiator, peer }, bots) {
  const opened = bots.some(({ id }) => id === initiator.bot_id);
  return opened ? { own: initiator, other: peer } : { own: peer, other: initiator };
}

/** A chat that a single line opened has the placeholder "chat". @param {Pick<Intent, "summary">} intent */
export const topicOf = ({ summary }) => (summary === "chat" ? "" : (summary ?? ""));

/** The person who typed a line, or else the Bot that wrote it. @param {PeerLine} line */
export const peerAuthorOf = ({ typed_by_owner, from }) =>
  typed_by_owner ? from.owner_display_name : from.display_name;

/** @param {Line} line */
export const textOf = (line) =>
  (line.direction === "inbound" ? line.untrusted_content : line.content).text;

/** @type {Record<string, string>} */
const ENDINGS = {
  agreed: "Agreed",
  declined: "Declined",
  expired: "Expired",
  revoked: "Access ended",
};

/**
 * Nothing for a chat that simply goes on.
 * @param {Pick<ChatState, "status"> & { outcome?: string | null }} chat
 * @returns {{ text: string, tone: import("../../parts/states.js").Tone } | null}
 */
export function statusOf({ status, outcome }) {
  if (status === "open") return null;
  if (status === "awaiting_approval") return { text: "Draft waiting", tone: "accent" };
  if (status !== "closed") return { text: "Paused", tone: "warn" };
  return {
    text: ENDINGS[outcome ?? ""] ?? "Closed",
    tone: outcome === "agreed" ? "ok" : "neutral",
  };
}
