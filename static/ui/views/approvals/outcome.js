// How a settled card ended, in words.

import { kindOf } from "./kinds/index.js";

/** @import { Card } from "../../lib/types.js" */

/** @type {Record<string, string>} */
const CANCELLED_BECAUSE = {
  conversation_closed: "the chat was closed",
  conversation_expired: "the chat ran out of time",
  grant_revoked: "your Bot's access was taken back",
  grant_expired: "your Bot's access ran out",
  revoked: "the friendship ended",
  blocked: "you blocked them",
  emergency_stop: "your Bot was stopped",
  member_revoked: "your Bot was removed",
  recipient_revoked: "their Bot was removed",
  invite_revoked: "the invite was withdrawn",
  invite_unavailable: "the invite ran out",
  room_left: "your Bot left the room",
  room_closed: "the room closed",
  superseded: "a newer card or answer took its place",
  withdrawn: "your Bot took it back",
};

const VIA = {
  login: "by you",
  host: "by you in your app",
  confirm_code: "through your assistant",
  policy: "automatically",
};

/** @param {Card} card @returns {{ text: string, tone: import("../../parts/states.js").Tone }} */
export function outcomeOf(card) {
  const via = card.decided_via ? ` ${VIA[card.decided_via]}` : "";
  if (card.kind === "action" && card.action.status === "failed") {
    return { text: "Approved, but it could not be done", tone: "danger" };
  }
  switch (card.status) {
    case "pending":
      return { text: "Waiting for you", tone: "accent" };
    case "approved": {
      if (kindOf(card).acknowledges) return { text: `Acknowledged${via}`, tone: "ok" };
      const edited = card.decision === "approved_with_edits" ? " with edits" : "";
      return { text: `Approved${edited}${via}`, tone: "ok" };
    }
    case "rejected":
      return { text: `Rejected${via}`, tone: "neutral" };
    case "expired":
      return { text: "Expired with no answer", tone: "warn" };
    case "cancelled": {
      const isTokens = card.kind === "tool_call" && card.decision === "revoked";
      const because = isTokens ? "its token was revoked" : CANCELLED_BECAUSE[card.decision ?? ""];
      return { text: because ? `Cancelled: ${because}` : "Cancelled", tone: "warn" };
    }
  }
}
