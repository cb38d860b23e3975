import { api } from "../../lib/api.js";
import { html, useState } from "../../lib/preact.js";
import { fromWallClock, toWallClock } from "../../lib/time.js";
import { url } from "../../lib/url.js";
import { FormButton } from "../../parts/form-button.js";
import { Field } from "../../parts/form.js";
import { toast } from "../../parts/toast.js";

/** @import { Values } from "../../parts/form.js" */
/** @import { Entry } from "./entry.js" */
/** @typedef {{ currentTarget: HTMLInputElement }} Input */

const HOUR_MS = 3_600_000;

/** @param {Values} values */
const labels = (values) => ({
  title: values.text("title") || null,
  location: values.text("location") || null,
});

/** @param {Values} values */
function times(values) {
  const [start, end] = [values.text("start"), values.text("end")].map(fromWallClock);
  if (end <= start) throw new Error("The end must be after the start.");
  return { start, end };
}

/** @param {{ entry?: Entry }} props */
const LabelFields = ({ entry }) => html`
  <${Field} label="Title" name="title" defaultValue=${entry?.title ?? ""} maxlength="500" autocomplete="off" />
  <${Field} label="Place" name="location" defaultValue=${entry?.location ?? ""} maxlength="500" autocomplete="off" />
`;

/** Moving the start moves the end with it, until the end is set. @param {{ start: string | number, end: string | number }} props */
function TimeFields({ start, end }) {
  const [first] = useState({ start: toWallClock(start), end: toWallClock(end) });
  const [following, setFollowing] = useState(first.end);

  /** @param {Input} event */
  function follow({ currentTarget: { value } }) {
    const length = Date.parse(`${first.end}Z`) - Date.parse(`${first.start}Z`);
    const moved = Date.parse(`${value}Z`) + length;
    if (!Number.isNaN(moved)) setFollowing(new Date(moved).toISOString().slice(0, 16));
  }

  // A default value shows only until the person has typed one of their own.
  return html`
    <div class="columns">
      <${Field} label="Starts" name="start" type="datetime-local" max="9999-01-01T00:00" defaultValue=${first.start} onInput=${follow} required />
      <${Field} label="Ends" name="end" type="datetime-local" max="9999-01-01T00:00" defaultValue=${following} required />
    </div>
  `;
}

/** @param {Values} values */
async function add(values) {
  await api.post("/v1/calendar/entries", { ...labels(values), ...times(values) });
  toast("Entry added");
}

export function AddEntry() {
  const nextHour = Math.ceil(Date.now() / HOUR_MS) * HOUR_MS;
  return html`
    <${FormButton} label="Add an entry" icon="plus" title="Add an entry" submit="Add" onSubmit=${add}>
      <${LabelFields} />
      <${TimeFields} start=${nextHour} end=${nextHour + HOUR_MS} />
    <//>
  `;
}

/** @param {{ entry: Entry }} props */
export function EditEntry({ entry }) {
  const movable = !entry.booking_id;

  /** @param {Values} values */
  async function save(values) {
    const change = { ...labels(values), ...(movable && times(values)) };
    await api.patch(url`/v1/calendar/entries/${entry.id}`, change);
    toast("Entry saved");
  }

  return html`
    <${FormButton} small kind="quiet" label="Edit" title="Edit the entry" submit="Save" onSubmit=${save}>
      <${LabelFields} entry=${entry} />
      ${
        movable
          ? html`<${TimeFields} start=${entry.start} end=${entry.end} />`
          : html`<p class="hint">This changes only your copy. To move a meeting, remove it and have it booked again.</p>`
      }
    <//>
  `;
}
