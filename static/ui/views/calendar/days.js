import { html, useState } from "../../lib/preact.js";
import { Button } from "../../parts/button.js";
import { ByDay } from "../../parts/by-day.js";
import { EntryRow } from "./entry.js";

/** @import { Entry } from "./entry.js" */

/** The server gives up to 10,000 at once. */
const STEP = 50;

/** @param {Entry} entry */
const startOf = (entry) => entry.start;

/** @param {Entry} entry */
const row = (entry) => html`<${EntryRow} key=${entry.id} entry=${entry} />`;

/** @param {{ entries: Entry[] }} props */
export function Days({ entries }) {
  const [shown, setShown] = useState(STEP);
  return html`
    <${ByDay} items=${entries.slice(0, shown)} timeOf=${startOf} row=${row} />
    ${entries.length > shown && html`<${Button} onClick=${() => setShown(shown + STEP)}>Show more<//>`}
  `;
}
