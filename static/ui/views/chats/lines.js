import { html } from "../../lib/preact.js";
import { useAccount } from "../../lib/session.js";
import { formatRange } from "../../lib/time.js";
import { Badge } from "../../parts/badge.js";
import { Bubble } from "../../parts/bubble.js";
import { DataBlock, hasData } from "../../parts/data-block.js";
import { Files } from "../../parts/files.js";
import { Icon } from "../../parts/icon.js";
import { PeerText } from "../../parts/peer-text.js";
import { peerAuthorOf } from "./chat-facts.js";

/** @import { Line, PublicBot, Transcript } from "../../lib/types.js" */

/** @type {Record<string, string>} */
const UNSENT = {
  rejected: "Rejected",
  expired: "Expired unsent",
  cancelled: "Cancelled",
  failed: "Could not be done",
};

/** @param {unknown} value */
const data = (value) =>
  hasData(value) && html`<details><summary>Data</summary><${DataBlock} value=${value} /></details>`;

/** @param {{ line: Line, own: PublicBot }} props */
export function ChatLine({ line, own }) {
  const { display_name } = useAccount();
  const typed = line.typed_by_owner;
  if (line.direction === "outbound") {
    const { text, structured, attachments } = line.content;
    return html`
      <${Bubble}
        own
        author=${typed ? display_name : own.display_name}
        text=${text}
        at=${line.delivered_at ?? line.created_at}
        typed=${typed}
        unsent=${UNSENT[line.status]}
      >
        ${data(structured)}<${Files} files=${attachments} />
      <//>
    `;
  }
  return html`
    <${Bubble}
      author=${peerAuthorOf(line)}
      text=${line.untrusted_content.text}
      at=${line.delivered_at}
      typed=${typed}
      injection=${line.security.injection_suspected}
    >
      ${data(line.untrusted_content.structured)}<${Files} files=${line.attachments} />
    <//>
  `;
}

/** @param {Transcript["actions"][number]} action */
function meetingRow({ action_id, action_type, params, status, result }) {
  const books = action_type === "calendar.book";
  const { start, end } = { ...params, ...result };
  const done = status === "executed";
  return html`
    <li key=${action_id} class="item">
      <${Icon} name="calendar" />
      <div class="grow">
        <${PeerText} text=${books ? params.title || "Meeting" : "Invitation"} />
        ${start && end && html`<span class="hint">${formatRange(start, end)}</span>`}
      </div>
      <${Badge} tone=${done ? "ok" : "warn"}>${done ? (books ? "Booked" : "Accepted") : UNSENT[status]}<//>
    </li>
  `;
}

/** The bookings of a chat that are settled. @param {{ actions: Transcript["actions"] }} props */
export function Meetings({ actions }) {
  const settled = actions.filter(({ status }) => status !== "pending_approval");
  return (
    settled.length > 0 &&
    html`<ul class="list" aria-label="Meetings">${settled.map(meetingRow)}</ul>`
  );
}
