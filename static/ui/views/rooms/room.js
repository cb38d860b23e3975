import { api } from "../../lib/api.js";
import { hasCode } from "../../lib/errors.js";
import { html, useLayoutEffect } from "../../lib/preact.js";
import { navigate } from "../../lib/router.js";
import { withQuery } from "../../lib/url.js";
import { count } from "../../lib/words.js";
import { Button } from "../../parts/button.js";
import { confirm } from "../../parts/confirm.js";
import { Page } from "../../parts/page.js";
import { PeerText } from "../../parts/peer-text.js";
import { Async, Empty, Notice } from "../../parts/states.js";
import { TimeLeft } from "../../parts/time.js";
import { hashOf, leads, nameOf, pathOf } from "./facts.js";
import { useRoom } from "./log.js";
import { Manage } from "./manage.js";
import { Members } from "./members.js";
import { Talk } from "./talk.js";

/** @import { Room } from "./types.js" */

const BACK = { href: "#/rooms", label: "Rooms" };

/** @param {Room} room */
async function leave(room) {
  const question = {
    title: "Leave this room?",
    body: "You will no longer be able to read it, and your waiting messages are dropped. Coming back takes a link.",
    action: "Leave",
  };
  if (!(await confirm(question))) return;
  await api.post(`${pathOf(room)}/leave`);
  navigate(BACK.href, { replace: true });
}

/** @param {{ room: Room }} props */
const Gathering = ({ room }) => html`
  <${Notice} tone="warn">
    <div class="row between">
      <p class="grow">Anyone who enters the same digits still gets in (<${TimeLeft} until=${room.expires_at} />). Start once everyone is here.</p>
      ${room.my_bots.length > 0 && html`<${Button} kind="primary" onClick=${() => api.post(`${pathOf(room)}/start`)}>Start<//>`}
    </div>
  <//>
`;

/** @param {{ room: Room, query: URLSearchParams }} props */
function Inside({ room, query }) {
  const tabs = [
    { id: null, label: "Messages", View: Talk },
    { id: "members", label: count(room.member_count, "member"), View: Members },
    ...(leads(room) ? [{ id: "manage", label: "Manage", View: Manage }] : []),
  ];
  const current = tabs.find(({ id }) => id === query.get("tab")) ?? tabs[0];
  useLayoutEffect(() => {
    if (current.View !== Talk) scrollTo(0, 0);
  }, [current.id]);

  /** @param {(typeof tabs)[number]} tab */
  const link = ({ id, label }) =>
    html`<a href=${withQuery(hashOf(room), { tab: id })} aria-current=${id === current.id ? "page" : undefined}>${label}</a>`;

  return html`
    <${Page}
      title=${nameOf(room)}
      back=${BACK}
      intro=${room.topic && html`<${PeerText} block text=${room.topic} />`}
      actions=${room.my_bots.length > 0 && html`<${Button} small onClick=${() => leave(room)}>Leave<//>`}
    >
      ${room.status === "candidate" && html`<${Gathering} room=${room} />`}
      ${room.note && html`<${Notice}><strong>Note from the lead</strong><${PeerText} block text=${room.note} /><//>`}
      <nav class="room-tabs" aria-label="This room">${tabs.map(link)}</nav>
      <${current.View} room=${room} isPast=${query.has("before")} />
    <//>
  `;
}

const Outside = () => html`
  <${Empty} icon="rooms" title="You are not in this room">
    <p>It has closed, or your Bot has left it or was removed.</p>
  <//>
`;

/** @param {import("../../lib/router.js").ViewProps} props */
export default function RoomPage({ params, query }) {
  const loaded = useRoom(params.id, query.get("before"));
  if (loaded.data) return html`<${Inside} room=${loaded.data} query=${query} />`;
  return html`
    <${Page} title="Room" back=${BACK}>
      ${hasCode(loaded.error, "face_room_not_found") ? html`<${Outside} />` : html`<${Async} of=${loaded} />`}
    <//>
  `;
}
