import { usePages } from "../../lib/data.js";
import { html } from "../../lib/preact.js";
import { url } from "../../lib/url.js";
import { Button } from "../../parts/button.js";
import { Page } from "../../parts/page.js";
import { Async, Empty } from "../../parts/states.js";
import { CardRows } from "./card-rows.js";

/** @typedef {{ approvals: import("../../lib/types.js").Card[], next_before: number | null }} CardPage */

const PAGE = 30;
const FILTERS = {
  all: "All",
  approved: "Approved",
  rejected: "Rejected",
  expired: "Expired",
  cancelled: "Cancelled",
};

/** @param {CardPage[]} pages */
function rows(pages) {
  const cards = pages.flatMap(({ approvals }) => approvals);
  return cards.length > 0
    ? html`<${CardRows} cards=${cards} />`
    : html`<${Empty} icon="approvals" title="No such cards"><p>Each card is kept here once it is settled.</p><//>`;
}

/** @param {import("../../lib/router.js").ViewProps} props */
export default function History({ query }) {
  const status = query.get("status") ?? "all";
  /** @type {ReturnType<typeof usePages<CardPage>>} */
  const loaded = usePages(url`/v1/approvals?status=${status}&limit=${PAGE}`);
  return html`
    <${Page} title="History" back=${{ href: "#/", label: "Approvals" }}>
      <nav class="filters row tight" aria-label="Filter">
        ${Object.entries(FILTERS).map(
          ([value, label]) => html`
            <a class="button small" href="#/approvals?status=${value}" aria-current=${value === status}>${label}</a>
          `,
        )}
      </nav>
      <${Async} of=${loaded}>${rows}<//>
      ${loaded.loadOlder && html`<${Button} onClick=${loaded.loadOlder}>Show older cards<//>`}
    <//>
  `;
}
