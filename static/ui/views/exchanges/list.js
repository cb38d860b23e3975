import { html } from "../../lib/preact.js";
import { Badge } from "../../parts/badge.js";
import { Icon } from "../../parts/icon.js";
import { Section } from "../../parts/page.js";
import { PagedList } from "../../parts/paged-list.js";
import { Ago } from "../../parts/time.js";
import { letterBody } from "./letter.js";
import { nameOf } from "./words.js";

/** @import { Tone } from "../../parts/states.js" */
/** @import { Exchange, Letter } from "./types.js" */

/** @type {Record<string, string>} */
const STATES = {
  pending_approval: "Waiting for your approval",
  queued: "On its way to their server",
  delivered: "Sent",
  rejected: "Not sent",
  expired: "Expired unsent",
  cancelled: "Cancelled",
  failed: "Could not be delivered",
};

/** @param {Exchange} exchange @returns {[string, Tone]} */
function standing({ status, letters }) {
  if (status === "awaiting_owner") return ["Waiting for you", "accent"];
  const last = letters[letters.length - 1];
  if (last.status === "failed") return [STATES.failed, "danger"];
  if (last.status === "queued") return [STATES.queued, "warn"];
  if (status === "awaiting_friend") return ["Waiting for them", "neutral"];
  if (letters.length === 1 && last.direction === "outbound")
    return [STATES[last.status], "neutral"];
  const said = letters.findLast((letter) => letter.status === "delivered");
  return [said && said !== letters[0] ? nameOf(said.capability) : "Closed", "neutral"];
}

/** @param {Letter} letter */
function stateOf(letter) {
  if (letter.direction === "inbound") return "From them";
  return letter.auto_shared ? `${STATES[letter.status]} (auto-share)` : STATES[letter.status];
}

/** @param {Letter} letter */
const letterRow = (letter) => html`
  <li class="stack tight">
    <p class="row between">
      <span class="label">${nameOf(letter.capability)}</span>
      <span class="hint">${stateOf(letter)} · <${Ago} at=${letter.created_at} /></span>
    </p>
    ${letterBody(letter)}
  </li>
`;

/** @param {Exchange} exchange */
function row(exchange) {
  const { exchange_id, capability, peer, letters } = exchange;
  const [text, tone] = standing(exchange);
  const title = `${nameOf(capability)} ${letters[0].direction === "inbound" ? "from" : "to"} ${peer.handle}`;
  return html`
    <li key=${exchange_id}>
      <details class="exchange">
        <summary class="item">
          <span class="grow row between"><strong>${title}</strong><${Badge} tone=${tone}>${text}<//></span>
          <${Icon} name="next" />
        </summary>
        <ol class="stack">${letters.map(letterRow)}</ol>
      </details>
    </li>
  `;
}

export const Exchanges = () => html`
  <${Section} title="Exchanges" intro="Meetings, tasks and other requests between your Bots and their friends. You answer under Approvals.">
    <${PagedList} path="/v1/pip/exchanges?limit=10" name="exchanges" row=${row}>
      <p class="muted">None yet. Open a friend to send one.</p>
    <//>
  <//>
`;
