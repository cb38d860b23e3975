import { useData } from "../../lib/data.js";
import { html } from "../../lib/preact.js";
import { useAccount } from "../../lib/session.js";
import { dayKey, fromWallClock } from "../../lib/time.js";
import { withQuery } from "../../lib/url.js";
import { Page, Section } from "../../parts/page.js";
import { Async, Empty } from "../../parts/states.js";
import { CalDav } from "./caldav.js";
import { Days } from "./days.js";
import { AddEntry } from "./entry-form.js";

/** @import { Entry } from "./entry.js" */

const NOTHING_AHEAD = html`
  <${Empty} icon="calendar" title="Nothing is planned">
    <p>Add the times when you are busy, so that no meeting is booked over them.</p>
  <//>
`;

const NOTHING_BEHIND = html`<${Empty} icon="calendar" title="No earlier entries" />`;

/** @param {import("../../lib/router.js").ViewProps} props */
export default function Calendar({ query }) {
  const { timezone } = useAccount();
  const past = query.has("past");
  const today = fromWallClock(`${dayKey(Date.now())}T00:00`);
  /** @type {import("../../lib/data.js").Loaded<{ entries: Entry[] }>} */
  const loaded = useData(withQuery("/v1/calendar/entries", past ? { to: today } : { from: today }));

  /** @param {{ entries: Entry[] }} data */
  function show({ entries }) {
    if (entries.length === 0) return past ? NOTHING_BEHIND : NOTHING_AHEAD;
    return html`<${Days} entries=${past ? entries.toReversed() : entries} />`;
  }

  const other = past
    ? html`<a class="button quiet small" href="#/calendar">Show what is ahead</a>`
    : html`<a class="button quiet small" href="#/calendar?past">Show earlier</a>`;

  return html`
    <${Page}
      title="Calendar"
      intro="A friend whom you allow learns when you are busy, and never with what. Times are in ${timezone.replaceAll("_", " ")}."
      actions=${html`<${AddEntry} />`}
    >
      <${Section} title=${past ? "Before today" : "From today"} actions=${other}>
        <${Async} of=${loaded}>${show}<//>
      <//>
      <${CalDav} />
    <//>
  `;
}
