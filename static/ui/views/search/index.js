import { useData } from "../../lib/data.js";
import { html, useLayoutEffect, useRef, useState } from "../../lib/preact.js";
import { navigate } from "../../lib/router.js";
import { url, withQuery } from "../../lib/url.js";
import { count, list } from "../../lib/words.js";
import { Field } from "../../parts/form.js";
import { Icon } from "../../parts/icon.js";
import { Page, Section } from "../../parts/page.js";
import { PeerText } from "../../parts/peer-text.js";
import { Async, Empty } from "../../parts/states.js";
import { topicOf } from "../chats/chat-facts.js";
import { ChatLink } from "../chats/chat-list.js";

/** @import { ChatState, PublicBot } from "../../lib/types.js" */

/**
 * @typedef {Pick<ChatState, "conversation_id" | "status"> & { summary: string | null, updated_at: string, peer: PublicBot }} FoundChat
 * @typedef {{ room_id: string, name: string | null, member_count: number, members: { display_name: string }[] }} FoundRoom
 * @typedef {{ chats: FoundChat[], rooms: FoundRoom[] }} Found
 */

const SHORTEST = 2;
const LONGEST = 100;
const TYPING_MS = 200;

/** @param {FoundChat} chat */
const chatRow = (chat) =>
  html`<${ChatLink} key=${chat.conversation_id} chat=${chat} other=${chat.peer} preview=${topicOf(chat)} />`;

/** @param {FoundRoom} room */
const roomRow = ({ room_id, name, member_count, members }) => html`
  <li key=${room_id}>
    <a class="item" href=${url`#/rooms/${room_id}`}>
      <span class="avatar"><${Icon} name="rooms" /></span>
      <div class="grow">
        <p class="truncate">
          <strong><${PeerText} text=${name ?? list(members.map(({ display_name }) => display_name))} /></strong>
        </p>
        <span class="hint">${count(member_count, "member")}</span>
      </div>
    </a>
  </li>
`;

/** @param {Found} found */
function results({ chats, rooms }) {
  if (chats.length + rooms.length === 0) {
    return html`
      <${Empty} icon="search" title="Nothing found">
        <p>Try part of a name or handle. Closed chats are under <a href="#/chats">Chats</a>.</p>
      <//>
    `;
  }
  return html`
    ${chats.length > 0 && html`<${Section} title="Chats"><ul class="list">${chats.map(chatRow)}</ul><//>`}
    ${rooms.length > 0 && html`<${Section} title="Rooms"><ul class="list">${rooms.map(roomRow)}</ul><//>`}
  `;
}

/** The words live in the address, so that Back returns to the results. @param {import("../../lib/router.js").ViewProps} props */
export default function Search({ query }) {
  const words = query.get("q") ?? "";
  const [typed, setTyped] = useState(words);
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const ready = [...words].length >= SHORTEST;
  /** @type {import("../../lib/data.js").Loaded<Found>} */
  const loaded = useData(ready ? url`/v1/search?q=${words}` : null);

  useLayoutEffect(() => box.current?.querySelector("input")?.focus(), []);
  useLayoutEffect(() => {
    const search = () => navigate(withQuery("#/search", { q: typed.trim() }), { replace: true });
    const timer = setTimeout(search, TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  useLayoutEffect(() => void (words !== typed.trim() && setTyped(words)), [words]);

  return html`
    <${Page} title="Search">
      <search ref=${box}>
        <${Field}
          label="Name, handle or room"
          hint="It looks through open chats and rooms, but not the text of their lines."
          type="search"
          autocapitalize="none"
          maxlength=${LONGEST}
          value=${typed}
          onInput=${(/** @type {{ currentTarget: HTMLInputElement }} */ event) => setTyped(event.currentTarget.value)}
        />
      </search>
      ${ready && html`<${Async} of=${loaded}>${results}<//>`}
    <//>
  `;
}
