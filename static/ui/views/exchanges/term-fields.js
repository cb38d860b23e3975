// The inputs for each term of a request, and what they come to.

import { html, useState } from "../../lib/preact.js";
import { fromWallClock } from "../../lib/time.js";
import { Button } from "../../parts/button.js";
import { Check, Field } from "../../parts/form.js";
import { FAMILIES, LABELS, TEXTS, isRequired } from "./words.js";

/** @import { Values } from "../../parts/form.js" */
/** @import { Terms } from "./types.js" */

/** @param {{ legend: string, required?: boolean }} props */
const IntervalFields = ({ legend, required }) => html`
  <fieldset>
    <legend class="sr-only">${legend}</legend>
    <div class="columns">
      <${Field} label=${required ? "From" : "Or from"} name="start" type="datetime-local" required=${required} />
      <${Field} label="Until" name="end" type="datetime-local" required=${required} />
    </div>
  </fieldset>
`;

function SlotFields() {
  const [length, setLength] = useState(1);
  return html`
    ${Array.from({ length }, (_, at) => html`<${IntervalFields} legend="Time ${at + 1}" required=${at === 0} />`)}
    <div><${Button} small icon="plus" onClick=${() => setLength(length + 1)}>Offer another time<//></div>
  `;
}

const MuteFields = () => html`
  <fieldset>
    <legend>Refuse their requests of these kinds from now on</legend>
    ${Object.entries(FAMILIES).map(([family, name]) => html`<${Check} name="mute" value=${family} label=${name} />`)}
  </fieldset>
`;

/** @param {{ capability: string, term: keyof Terms }} props */
export function TermField({ capability, term }) {
  if (term === "slots") return html`<${SlotFields} />`;
  if (term === "window") return html`<${IntervalFields} legend="The span to ask about" required />`;
  if (term === "mute") return html`<${MuteFields} />`;
  const required = isRequired(capability, term);
  const label = required ? LABELS[term] : `${LABELS[term]} (optional)`;
  if (!(term in TEXTS)) return html`<${Field} label=${label} name=${term} type="datetime-local" />`;
  const { most } = TEXTS[term];
  const as = most > TEXTS.note.most ? "textarea" : "input";
  return html`<${Field} as=${as} label=${label} name=${term} maxlength=${most} autocomplete="off" required=${required} />`;
}

/** @param {Values} values */
function intervals(values) {
  const ends = values.all("end");
  return values.all("start").flatMap((start, at) => {
    if (!start && !ends[at]) return [];
    if (!start || ends[at] <= start) {
      throw new Error("Give each time a start, and an end that comes after it.");
    }
    return { start: fromWallClock(start), end: fromWallClock(ends[at]) };
  });
}

/** @param {Values} values @param {keyof Terms} term */
export function readTerm(values, term) {
  if (term === "slots") return intervals(values);
  if (term === "window") return intervals(values)[0];
  if (term === "mute") return values.all("mute");
  const text = values.text(term) || undefined;
  return term in TEXTS ? text : text && fromWallClock(text);
}
