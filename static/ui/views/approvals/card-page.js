// The page that a card's `approve_url` opens.

import { useData } from "../../lib/data.js";
import { useShortcuts } from "../../lib/keys.js";
import { html } from "../../lib/preact.js";
import { useTodo } from "../../lib/todo.js";
import { url } from "../../lib/url.js";
import { Page } from "../../parts/page.js";
import { Async } from "../../parts/states.js";
import { ApprovalCard } from "./card.js";
import { stepOnKey } from "./focus.js";

/** @import { Card } from "../../lib/types.js" */

/** @param {Card} card */
const show = (card) => html`
  <${ApprovalCard} card=${card} />
  ${card.decision === "approved_with_edits" && !("pip" in card) && html`<p class="hint">This is the draft, from before your edits.</p>`}
`;

/** @param {import("../../lib/router.js").ViewProps} props */
export default function CardPage({ params: { id } }) {
  /** @type {import("../../lib/data.js").Loaded<Card>} */
  const loaded = useData(url`/v1/approvals/${id}`);
  const others = useTodo().data?.cards.filter(({ approval_id }) => approval_id !== id).length;
  useShortcuts(stepOnKey);

  return html`
    <${Page} title="Approval" back=${{ href: "#/", label: "All approvals" }}>
      <${Async} of=${loaded}>${show}<//>
      ${Boolean(others) && html`<a class="button" href="#/">${others} more waiting</a>`}
    <//>
  `;
}
