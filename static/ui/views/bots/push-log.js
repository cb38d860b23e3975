import { useData } from "../../lib/data.js";
import { html } from "../../lib/preact.js";
import { formatWhen } from "../../lib/time.js";
import { count } from "../../lib/words.js";
import { Badge } from "../../parts/badge.js";
import { PeerText } from "../../parts/peer-text.js";
import { Async } from "../../parts/states.js";

/**
 * @typedef {object} Delivery
 * @property {string} delivery_id
 * @property {"events" | "test"} kind
 * @property {keyof typeof STATES} status
 * @property {number} event_count
 * @property {number} attempts
 * @property {string | null} error
 * @property {string} created_at
 */

/** Pushes are not audited, so no event says that one has been sent. */
export const POLL_MS = 10_000;

const STATES = {
  sending: { tone: "accent", text: "Sending" },
  delivered: { tone: "ok", text: "Delivered" },
  failed: { tone: "danger", text: "Failed" },
  cancelled: { tone: "neutral", text: "Cancelled" },
  rate_limited: { tone: "warn", text: "Held by the hourly limit" },
};

/** @param {Delivery} delivery */
function row({ delivery_id, kind, status, event_count, attempts, error, created_at }) {
  const notes = [formatWhen(created_at), attempts > 1 && count(attempts, "attempt"), error];
  return html`
    <li class="item" key=${delivery_id}>
      <span class="grow">
        ${kind === "test" ? "Test" : count(event_count, "event")}
        <span class="hint"><${PeerText} text=${notes.filter(Boolean).join(" · ")} /></span>
      </span>
      <${Badge} tone=${STATES[status].tone}>${STATES[status].text}<//>
    </li>
  `;
}

/** @param {{ deliveries: Delivery[] }} log */
const rows = ({ deliveries }) =>
  deliveries.length > 0
    ? html`<ul class="list" aria-label="Deliveries">${deliveries.map(row)}</ul>`
    : html`<p class="hint">Nothing has been pushed yet.</p>`;

/** @param {{ path: string }} props that of the webhook */
export function PushLog({ path }) {
  const loaded = useData(`${path}/deliveries`, { pollMs: POLL_MS });
  return html`
    <details>
      <summary>Delivery log</summary>
      <${Async} of=${loaded}>${rows}<//>
    </details>
  `;
}
