import { api } from "../../lib/api.js";
import { usePages } from "../../lib/data.js";
import { downloadLines } from "../../lib/json-lines.js";
import { html } from "../../lib/preact.js";
import { withQuery } from "../../lib/url.js";
import { count } from "../../lib/words.js";
import { Button } from "../../parts/button.js";
import { Page } from "../../parts/page.js";
import { Async, Notice } from "../../parts/states.js";
import { Records } from "./records.js";

/** @import { AuditPage } from "./types.js" */

const PATH = "/v1/audit-events?limit=300";

/** The whole log, oldest first, whatever is on screen. */
async function downloadLog() {
  const pages = [];
  let before = null;
  do {
    /** @type {AuditPage} */
    const page = await api.get(withQuery(PATH, { before }));
    pages.unshift(page.events);
    before = page.next_before;
  } while (before !== null);
  downloadLines("bot-social-audit.jsonl", pages.flat());
}

/** The same records as the server signs them, a page on each line, for `botctl verify-audit`. */
async function downloadSigned() {
  const pages = [];
  let before = null;
  do {
    /** @type {{ proof: { statement: { next_before: number | null } } }} */
    const page = await api.get(withQuery("/v1/audit-events/export?limit=5000", { before }));
    pages.push(page);
    before = page.proof.statement.next_before;
  } while (before !== null);
  downloadLines("bot-social-audit-signed.jsonl", pages);
}

/** @param {AuditPage["chain"]} chain */
const Chain = ({ ok, count: records, broken_at }) =>
  ok
    ? html`<${Notice} tone="ok"><strong>The chain is intact.</strong> The server finds that each record follows from the one before. This account has ${count(records, "record")}.<//>`
    : html`<${Notice} tone="danger" role="alert"><strong>The chain is broken at record ${broken_at}.</strong> The log was changed or damaged there. Download your copy, and tell whoever runs this server.<//>`;

export default function Audit() {
  /** @type {ReturnType<typeof usePages<AuditPage>>} */
  const loaded = usePages(PATH);
  const { loadOlder } = loaded;

  /** @param {AuditPage[]} pages */
  const show = (pages) => html`
    <${Chain} ...${pages[0].chain} />
    <${Records} records=${pages.flatMap(({ events }) => events.toReversed())} partial=${Boolean(loadOlder)} />
    ${loadOlder && html`<${Button} onClick=${loadOlder}>Load older records<//>`}
  `;

  return html`
    <${Page}
      title="Audit"
      intro="What has happened on this account. No record holds the text of a line."
      actions=${html`<${Button} icon="download" onClick=${downloadLog}>Download JSONL<//>
        <${Button} icon="download" onClick=${downloadSigned}>Signed export<//>`}
    >
      <${Async} of=${loaded}>${show}<//>
    <//>
  `;
}
