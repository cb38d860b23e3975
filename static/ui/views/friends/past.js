// Friendships and requests that are over.

import { html } from "../../lib/preact.js";
import { BotLabel } from "../../parts/avatar.js";
import { Badge } from "../../parts/badge.js";
import { Button } from "../../parts/button.js";
import { Section } from "../../parts/page.js";
import { block, unblock } from "./endings.js";

/** @import { Children } from "../../lib/preact.js" */
/** @import { Friend } from "./types.js" */

/** @type {Record<string, string>} */
const ENDINGS = { declined: "Declined", cancelled: "Cancelled", expired: "Not answered" };

/**
 * A section that is there only while it has rows.
 * @param {{ title: string, rows: Friend[], badge?: (row: Friend) => Children, action: (row: Friend) => Children }} props
 */
export function Others({ title, rows, badge, action }) {
  if (rows.length === 0) return null;
  /** @param {Friend} row */
  const item = (row) => html`
    <li class="item" key=${row.relationship_id}>
      <${BotLabel} bot=${row.peer}>${badge && html`<${Badge}>${badge(row)}<//>`}<//>
      ${action(row)}
    </li>
  `;
  return html`<${Section} title=${title}><ul class="list">${rows.map(item)}</ul><//>`;
}

/** @param {{ rows: Friend[] }} props */
export function Blocked({ rows }) {
  /** @param {Friend} row */
  const action = (row) => html`<${Button} small onClick=${() => unblock(row)}>Unblock<//>`;
  return html`<${Others} title="Blocked" rows=${rows} action=${action} />`;
}

/** @param {{ rows: Friend[] }} props */
export function History({ rows }) {
  /** @param {Friend} row */
  const badge = (row) => ENDINGS[row.status] ?? "Ended";
  /** @param {Friend} row */
  const action = (row) => html`<${Button} small kind="quiet" onClick=${() => block(row)}>Block<//>`;
  return html`<${Others} title="History" rows=${rows} badge=${badge} action=${action} />`;
}
