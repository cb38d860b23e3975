import { html } from "../lib/preact.js";
import { dayKey, formatDate } from "../lib/time.js";

/**
 * A list for each of the owner's days, under its date.
 * @template T
 * @param {object} props
 * @param {T[]} props.items in the order to show
 * @param {(item: T) => string} props.timeOf
 * @param {(item: T) => import("../lib/preact.js").Children} props.row a keyed `li`
 */
export function ByDay({ items, timeOf, row }) {
  /** @type {Map<string, T[]>} */
  const days = new Map();
  for (const item of items) {
    const day = dayKey(timeOf(item));
    days.set(day, [...(days.get(day) ?? []), item]);
  }
  const today = dayKey(Date.now());
  return [...days].map(
    ([day, ofDay]) => html`
      <div class="stack tight" key=${day}>
        <h3 class="label muted">${day === today && "Today, "}${formatDate(timeOf(ofDay[0]))}</h3>
        <ul class="list">${ofDay.map(row)}</ul>
      </div>
    `,
  );
}
