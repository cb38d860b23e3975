// A request or an answer, whole and in plain words.

import { html } from "../../lib/preact.js";
import { formatDateTime, formatRange } from "../../lib/time.js";
import { list } from "../../lib/words.js";
import { Badge } from "../../parts/badge.js";
import { DataBlock, hasData } from "../../parts/data-block.js";
import { facts, prose } from "../approvals/kinds/pieces.js";
import { FAMILIES, LABELS, termsOf } from "./words.js";

/** @import { Children } from "../../lib/preact.js" */
/** @import { Interval, Saying, Terms } from "./types.js" */

/** @param {Interval} interval */
export const rangeOf = ({ start, end }) => formatRange(start, end);

/** @param {Children[]} items */
const lines = (items) => items.map((item) => html`<div>${item}</div>`);

/** @param {Terms} payload @param {keyof Terms} term @returns {Children} */
function shown(payload, term) {
  switch (term) {
    case "due":
    case "when":
      return payload[term] && formatDateTime(payload[term]);
    case "window":
    case "slot":
      return payload[term] && rangeOf(payload[term]);
    case "slots":
      return payload.slots?.length ? lines(payload.slots.map(rangeOf)) : "None are free";
    case "mute":
      return list(payload.mute?.map((family) => FAMILIES[family] ?? family) ?? []);
    case "memories":
      return payload.memories?.length ? lines(payload.memories.map((it) => prose(it))) : null;
    default:
      return prose(payload[term]);
  }
}

/**
 * A field that its capability does not define, as a later version may send, shows as data.
 * @param {Saying} saying
 * @param {string[]} [except] terms that are shown elsewhere
 */
export function termFacts({ capability, payload }, except = []) {
  /** @type {(keyof Terms)[]} */
  const terms = [...termsOf(capability), "memories"];
  const rest = Object.fromEntries(
    Object.entries(payload).filter(([name]) => !terms.some((term) => term === name)),
  );
  const rows = terms
    .filter((term) => !except.includes(term))
    .map((term) => [LABELS[term], shown(payload, term)])
    .concat([["Also", hasData(rest) && html`<${DataBlock} value=${rest} />`]])
    .filter(([, value]) => value);
  return rows.length > 0 && facts(Object.fromEntries(rows));
}

/** Sets another person's words apart from the console's own. @param {{ suspect?: boolean, children: Children }} props */
export const Untrusted = ({ suspect, children }) =>
  children &&
  html`
    <div class="untrusted stack" role="group" aria-label="Their words">
      <p class="row">
        <span class="hint">Their words (untrusted)</span>
        ${suspect && html`<${Badge} tone="danger">Reads like instructions<//>`}
      </p>
      ${children}
    </div>
  `;

/** @param {import("./types.js").Letter} letter @param {string[]} [except] */
export function letterBody(letter, except) {
  if (letter.direction === "outbound") return termFacts(letter, except);
  const { capability, untrusted_content: payload, security } = letter;
  return html`<${Untrusted} suspect=${security.injection_suspected}>${termFacts({ capability, payload }, except)}<//>`;
}
