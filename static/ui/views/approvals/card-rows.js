import { html } from "../../lib/preact.js";
import { url } from "../../lib/url.js";
import { Badge } from "../../parts/badge.js";
import { PeerText } from "../../parts/peer-text.js";
import { Ago } from "../../parts/time.js";
import { kindOf } from "./kinds/index.js";
import { outcomeOf } from "./outcome.js";

/** @import { Card } from "../../lib/types.js" */

/** @param {Card} card */
function row(card) {
  const { title, subject, line } = kindOf(card);
  const { text, tone } = outcomeOf(card);
  return html`
    <li key=${card.approval_id}>
      <a class="item" href=${url`#/approvals/${card.approval_id}`}>
        <div class="grow stack tight">
          <p class="row between">
            <strong>${title} <${PeerText} text=${subject} /></strong>
            <span class="hint"><${Ago} at=${card.created_at} /></span>
          </p>
          ${line && html`<p class="truncate muted"><${PeerText} text=${line.text} /></p>`}
          <${Badge} tone=${tone}>${text}<//>
        </div>
      </a>
    </li>
  `;
}

/** Cards in brief, newest first. @param {{ cards: Card[], most?: number }} props */
export const CardRows = ({ cards, most }) => html`
  <ul class="list">
    ${cards
      .toSorted((a, b) => b.created_at.localeCompare(a.created_at))
      .slice(0, most)
      .map(row)}
  </ul>
`;
