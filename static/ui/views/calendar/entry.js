import { api } from "../../lib/api.js";
import { html } from "../../lib/preact.js";
import { useAccount } from "../../lib/session.js";
import { formatHours, formatRange } from "../../lib/time.js";
import { url } from "../../lib/url.js";
import { Badge } from "../../parts/badge.js";
import { Button } from "../../parts/button.js";
import { confirm } from "../../parts/confirm.js";
import { PeerText } from "../../parts/peer-text.js";
import { toast } from "../../parts/toast.js";
import { EditEntry } from "./entry-form.js";

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} start
 * @property {string} end
 * @property {string | null} title
 * @property {string | null} location
 * @property {"confirmed" | "invited" | "cancelled"} status
 * @property {string | null} booking_id set on a meeting
 * @property {string | null} organizer_owner
 * @property {string | null} conversation_id
 * @property {import("../../lib/types.js").PublicBot | null} with
 */

const REMOVALS = {
  own: { action: "Delete", done: "Deleted", effect: "This cannot be undone." },
  organised: { action: "Call off", done: "Called off", effect: "Your friend is told." },
  invited: { action: "Decline", done: "Declined", effect: "Your friend is told." },
};

/** What deleting an entry means. @param {Entry} entry @param {string} ownerId */
function removalOf({ booking_id, status, organizer_owner }, ownerId) {
  if (!booking_id || status === "cancelled") return REMOVALS.own;
  return organizer_owner === ownerId ? REMOVALS.organised : REMOVALS.invited;
}

/** @param {Entry} entry @param {typeof REMOVALS.own} removal */
async function remove({ id, title, start, end }, { action, done, effect }) {
  const sure = await confirm({
    title: `${action} ${title ? `“${title}”` : "this entry"}?`,
    body: `${formatRange(start, end)}. ${effect}`,
    action,
  });
  if (!sure) return;
  await api.delete(url`/v1/calendar/entries/${id}`);
  toast(done);
}

/** @param {{ entry: Entry }} props */
function Meeting({ entry: { status, conversation_id, with: friend } }) {
  const chat =
    conversation_id && html` · <a href=${url`#/chat/${conversation_id}`}>Open the chat</a>`;
  return html`
    <span class="hint">Meeting${friend && html` with ${friend.handle} (<${PeerText} text=${friend.owner_display_name} />)`}${chat}</span>
    ${status === "invited" && html`<span class="hint">To accept, ask your assistant, and then approve its card.</span>`}
  `;
}

/** @param {{ entry: Entry }} props */
export function EntryRow({ entry }) {
  const { start, end, title, location, status } = entry;
  const removal = removalOf(entry, useAccount().owner_id);
  return html`
    <li class="item calendar-entry">
      <div class="grow">
        <span class="row">
          <span class="muted">${formatHours(start, end)}</span>
          ${status === "invited" && html`<${Badge} tone="warn">Invitation<//>`}
          ${status === "cancelled" && html`<${Badge}>Called off<//>`}
        </span>
        <strong><${PeerText} text=${title ?? "Busy"} /></strong>
        ${location && html`<span class="hint"><${PeerText} text=${location} /></span>`}
        ${entry.booking_id && html`<${Meeting} entry=${entry} />`}
      </div>
      <div class="row tight">
        <${EditEntry} entry=${entry} />
        <${Button} small kind="danger" onClick=${() => remove(entry, removal)}>${removal.action}<//>
      </div>
    </li>
  `;
}
