import { html } from "../../../lib/preact.js";
import { formatDateTime } from "../../../lib/time.js";
import { count } from "../../../lib/words.js";
import { CapabilityList } from "../../../parts/capability-picker.js";
import { highlightsOf } from "../findings.js";
import { botParty, facts, groupParty, prose } from "./pieces.js";

/** @import { Card, FriendCard, InviteCard } from "../../../lib/types.js" */
/** @import { Kind } from "./index.js" */

/** @param {Card} card @param {FriendCard["relationship"] | InviteCard["invite"]} offer */
const terms = (card, { message, offered_capabilities, requested_capabilities }) => ({
  Message: prose(message, highlightsOf(card)),
  "They may": html`<${CapabilityList} capabilities=${offered_capabilities} />`,
  "You ask to": html`<${CapabilityList} capabilities=${requested_capabilities} />`,
});

/** @param {FriendCard} card @returns {Kind} */
export function friendship(card) {
  const joins = card.reasons.includes("invite");
  return {
    ...botParty(joins ? "Join the invite of" : "Friend request to", card.relationship.target),
    approved: joins ? "Invite joined" : "Friend request sent",
    body: facts(terms(card, card.relationship)),
  };
}

/** @param {InviteCard} card @returns {Kind} */
export function invite(card) {
  const { max_uses, auto_accept, expires_at } = card.invite;
  const detail = `For ${count(max_uses, "person", "people")}`;
  return {
    ...groupParty("Invite for", { icon: "invites", name: "anyone with the link", detail }),
    approved: "The invite is live",
    body: facts({
      ...terms(card, card.invite),
      "Who joins": auto_accept ? "Becomes a friend at once" : "Waits for you to accept",
      Until: formatDateTime(expires_at),
    }),
  };
}
