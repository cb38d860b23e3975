// The foot of a card: its buttons while it waits, and afterwards how it ended.

import { useData } from "../../lib/data.js";
import { html } from "../../lib/preact.js";
import { url } from "../../lib/url.js";
import { Badge } from "../../parts/badge.js";
import { Button } from "../../parts/button.js";
import { outcomeOf } from "./outcome.js";

/** @import { Card } from "../../lib/types.js" */
/** @typedef {Record<"approve" | "reject" | "edit" | "discard" | "note", () => void>} Acts */

/** @param {string} key */
const hint = (key) => html`<kbd aria-hidden="true">${key}</kbd>`;

/**
 * @param {object} props
 * @param {Acts} props.acts
 * @param {import("./desk.js").Desk} props.desk
 * @param {import("./kinds/index.js").Labels} [props.labels]
 * @param {boolean} props.editable
 * @param {boolean} props.edited
 * @param {boolean} props.paused
 * @param {boolean} props.held deciding would do nothing just now
 */
export function Controls({ acts, desk, labels = {}, editable, edited, paused, held }) {
  const {
    approve = edited ? "Approve edited" : "Approve",
    reject = "Reject",
    edit = "Edit",
    note = "Note",
  } = labels;
  return html`
    ${approve && html`<${Button} kind="primary" icon="check" aria-keyshortcuts="A" busy=${held} disabled=${paused} onClick=${acts.approve}>${approve}${hint("A")}<//>`}
  ${
    editable &&
    (desk.fields
      ? html`<${Button} onClick=${acts.discard}>Discard edit<//>`
      : html`<${Button} aria-keyshortcuts="E" onClick=${acts.edit}>${edit}${hint("E")}<//>`)
  }
  ${reject && html`<${Button} aria-keyshortcuts="R" busy=${held} onClick=${acts.reject}>${reject}${hint("R")}<//>`}
  <${Button} kind="quiet" small aria-keyshortcuts="N" onClick=${acts.note}>${note}${hint("N")}<//>
`;
}

/** @param {{ card: Card, onDismiss?: () => void }} props `card` may be a copy from while it waited */
export function Settled({ card, onDismiss }) {
  const stale = card.status === "pending";
  /** @type {import("../../lib/data.js").Loaded<Card>} */
  const { data } = useData(stale ? url`/v1/approvals/${card.approval_id}` : null, { live: false });
  const known = stale ? data : card;
  const { text, tone } = known ? outcomeOf(known) : { text: "No longer waiting", tone: "neutral" };
  return html`
    <span class="grow" role="status"><${Badge} tone=${tone}>${text}<//></span>
    ${onDismiss && html`<${Button} kind="quiet" small onClick=${onDismiss}>Dismiss<//>`}
  `;
}
