import { html } from "../../lib/preact.js";
import { useAccount } from "../../lib/session.js";
import { url } from "../../lib/url.js";
import { atHandle } from "../../lib/words.js";
import { Badge } from "../../parts/badge.js";
import { Icon } from "../../parts/icon.js";
import { Ago, TimeLeft } from "../../parts/time.js";

/** @import { Card } from "../../lib/types.js" */
/** @import { Kind } from "./kinds/index.js" */
/** @typedef {{ selected: boolean, onChange: (selected: boolean) => void }} Selection */

/** @param {{ kind: Kind, selection?: Selection }} props */
export const CardHead = ({ kind, selection }) => html`
  <header class="approval-head">
    ${kind.party}
    ${
      selection &&
      html`
      <label class="approval-select">
        <input
          type="checkbox"
          aria-label="Select"
          aria-keyshortcuts="X"
          checked=${selection.selected}
          onChange=${() => selection.onChange(!selection.selected)}
        />
      </label>
    `
    }
  </header>
`;

/** Whose words these are, and how long they wait. @param {{ card: Card, kind: Kind, waits: boolean }} props */
export function Byline({ card, kind, waits }) {
  const { bots } = useAccount();
  const own = bots.length > 1 ? atHandle(card.sender.handle) : "your Bot";
  const author = kind.fromPeer
    ? `Asked of ${own}`
    : kind.typed
      ? `Typed by you as ${own}`
      : `${kind.byline ?? "Drafted by"} ${own}`;
  return html`
    <p class="row between hint">
      <span>${author}</span>
      <a class="approval-time" href=${url`#/approvals/${card.approval_id}`}>
        <${Icon} name="clock" />
        ${waits ? html`<${TimeLeft} until=${card.expires_at} />` : html`<${Ago} at=${card.created_at} />`}
      </a>
    </p>
  `;
}

/** @param {{ findings: string[] }} props */
export const Findings = ({ findings }) =>
  findings.length > 0 &&
  html`
    <ul class="approval-findings row tight warn" aria-label="Findings">
      ${findings.map(
        (finding) =>
          html`<li><${Badge} tone="warn"><${Icon} name="warning" /><span>${finding}</span><//></li>`,
      )}
    </ul>
  `;
