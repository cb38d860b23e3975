import { html, useState } from "../../lib/preact.js";
import { dayKey, formatDate, formatTime } from "../../lib/time.js";
import { ByDay } from "../../parts/by-day.js";
import { Field } from "../../parts/form.js";
import { Icon } from "../../parts/icon.js";
import { Section } from "../../parts/page.js";
import { PeerText } from "../../parts/peer-text.js";
import { Empty } from "../../parts/states.js";
import { useNames } from "./names.js";
import { FAMILIES, familyOf, sentence } from "./sentences.js";

/** @import { AuditRecord, Names } from "./types.js" */

/** @param {{ record: AuditRecord, names: Names }} props */
function Row({ record, names }) {
  const [open, setOpen] = useState(false);
  /** @param {{ currentTarget: HTMLDetailsElement }} event */
  const toggle = ({ currentTarget }) => setOpen(currentTarget.open);
  return html`
    <li>
      <details class="audit-record" onToggle=${toggle}>
        <summary class="item">
          <time class="hint" datetime=${record.ts}>${formatTime(record.ts)}</time>
          <span class="grow">
            <${PeerText} text=${sentence(record, names)} />
            <span class="hint"><${PeerText} text=${names.place(record)} /></span>
          </span>
          <${Icon} name="next" />
        </summary>
        ${open && html`<pre><${PeerText} text=${JSON.stringify(record, null, 2)} /></pre>`}
      </details>
    </li>
  `;
}

/** @param {{ label: string, all: string, options: [string, string][], onPick: (value: string) => void }} props */
function Filter({ label, all, options, onPick }) {
  /** @param {{ currentTarget: HTMLSelectElement }} event */
  const pick = ({ currentTarget }) => onPick(currentTarget.value);
  return html`
    <${Field} as="select" label=${label} onChange=${pick}>
      <option value="">${all}</option>
      ${options.map(([value, text]) => html`<option key=${value} value=${value}>${text}</option>`)}
    <//>
  `;
}

/** @param {AuditRecord} record */
const timeOf = (record) => record.ts;

/** @param {{ records: AuditRecord[], partial: boolean }} props newest first; `partial` if there are older ones */
export function Records({ records, partial }) {
  const names = useNames();
  const [family, setFamily] = useState("");
  const [day, setDay] = useState("");
  const days = new Map(records.map(({ ts }) => [dayKey(ts), ts]));
  const shown = records.filter(
    ({ action, ts }) =>
      (!family || familyOf(action)?.name === family) && (!day || dayKey(ts) === day),
  );

  /** @param {AuditRecord} record */
  const row = (record) => html`<${Row} key=${record.seq} record=${record} names=${names} />`;

  return html`
    <${Section} title=${partial ? `The latest ${records.length} records` : "Records"}>
      <div class="audit-filters">
        <${Filter} label="About" all="Everything" options=${FAMILIES.map(({ name }) => [name, name])} onPick=${setFamily} />
        <${Filter} label="Day" all="Any day" options=${[...days].map(([key, ts]) => [key, formatDate(ts)])} onPick=${setDay} />
      </div>
      ${
        shown.length > 0
          ? html`<${ByDay} items=${shown} timeOf=${timeOf} row=${row} />`
          : html`<${Empty} icon="audit" title="No record matches"><p>Widen the filter${partial && ", or load older records"}.</p><//>`
      }
    <//>
  `;
}
