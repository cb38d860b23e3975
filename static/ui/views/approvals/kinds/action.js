import { html } from "../../../lib/preact.js";
import { formatRange, fromWallClock, toWallClock } from "../../../lib/time.js";
import { Field } from "../../../parts/form.js";
import { highlightsOf } from "../findings.js";
import { bind, botParty, facts, prose } from "./pieces.js";

/** @import { Action, ActionCard } from "../../../lib/types.js" */
/** @import { Editor, Kind } from "./index.js" */

/** What the server calls a meeting that was given no title. */
const DEFAULT_TITLE = "Meeting";

/** @param {Action["params"]} meeting @returns {Editor | undefined} */
function bookingEditor({ title, start, end }) {
  if (!start || !end) return undefined;
  return {
    drafted: { title: title ?? DEFAULT_TITLE, start: toWallClock(start), end: toWallClock(end) },
    inputs: (fields, set) => html`
      <${Field} label="Title" ...${bind("title", fields, set)} />
      <div class="columns">
        <${Field} label="Starts" type="datetime-local" ...${bind("start", fields, set)} />
        <${Field} label="Ends" type="datetime-local" ...${bind("end", fields, set)} />
      </div>
    `,
    request(fields) {
      if (!fields.start || fields.end <= fields.start) {
        throw new Error("Give the meeting a start, and an end that comes after it.");
      }
      const slot = { start: fromWallClock(fields.start), end: fromWallClock(fields.end) };
      return { edited_params: { title: fields.title.trim() || DEFAULT_TITLE, ...slot } };
    },
  };
}

/** @param {ActionCard} card @returns {Kind} */
export function action(card) {
  const { action_type, to, params, meeting, justification } = card.action;
  const books = action_type === "calendar.book";
  const { title, start, end } = (books ? params : meeting) ?? {};

  // The screen read the Bot's own title, a line break and the justification as one text.
  const highlights = highlightsOf(card);
  const offset = (params.title?.length ?? 0) + 1;
  const inJustification = highlights.map((it) => ({
    ...it,
    start: it.start - offset,
    end: it.end - offset,
  }));

  return {
    ...botParty(books ? "Book a meeting with" : "Accept a meeting with", to),
    approved: books ? "Meeting booked" : "Invitation accepted",
    body: facts({
      [books ? "Title" : "Their title (untrusted)"]: prose(title, books ? highlights : []),
      When:
        start && end ? formatRange(start, end) : "This invitation is no longer in your calendar.",
    }),
    extras: justification && facts({ Why: prose(justification, inJustification) }),
    editor: books ? bookingEditor(params) : undefined,
  };
}
