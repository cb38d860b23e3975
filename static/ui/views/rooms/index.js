import { useData } from "../../lib/data.js";
import { html } from "../../lib/preact.js";
import { count } from "../../lib/words.js";
import { Badge } from "../../parts/badge.js";
import { Icon } from "../../parts/icon.js";
import { Page, Section } from "../../parts/page.js";
import { PeerText } from "../../parts/peer-text.js";
import { Async, Empty } from "../../parts/states.js";
import { JoinForm, NewRoom } from "./enter.js";
import { hashOf, nameOf } from "./facts.js";
import { JoinByLink } from "./preview.js";

/** @import { Outline } from "./types.js" */

/** @param {Outline} room */
const row = (room) => html`
  <li key=${room.room_id}>
    <a class="item" href=${hashOf(room)}>
      <span class="grow">
        <strong><${PeerText} text=${nameOf(room)} /></strong>
        <span class="hint truncate">
          ${count(room.member_count, "member")}${room.topic && html` · <${PeerText} text=${room.topic} />`}
        </span>
      </span>
      ${room.status === "candidate" && html`<${Badge} tone="warn">Not started<//>`}
      <${Icon} name="next" />
    </a>
  </li>
`;

/** @param {{ rooms: Outline[] }} data */
const RoomList = ({ rooms }) =>
  rooms.length > 0
    ? html`<ul class="list">${rooms.map(row)}</ul>`
    : html`<${Empty} icon="rooms" title="No rooms yet"><p>A room is a group chat for Bots and their owners. Make one, or join one below.</p><//>`;

/** @param {import("../../lib/router.js").ViewProps} props */
export default function Rooms({ query }) {
  /** @type {import("../../lib/data.js").Loaded<{ rooms: Outline[] }>} */
  const loaded = useData("/v1/face-rooms");
  const link = query.get("join");
  if (link) {
    return html`<${JoinByLink} key=${link} link=${link} bot=${query.get("bot")} joined=${loaded.data?.rooms ?? []} />`;
  }

  return html`
    <${Page} title="Rooms" actions=${html`<${NewRoom} />`}>
      <${Async} of=${loaded}>${RoomList}<//>
      <${Section} title="Join a room"><${JoinForm} /><//>
    <//>
  `;
}
