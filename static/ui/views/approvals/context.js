// The conversation that a card belongs to.

import { api } from "../../lib/api.js";
import { useLoad } from "../../lib/data.js";
import { html, useRef } from "../../lib/preact.js";
import { url } from "../../lib/url.js";
import { Badge } from "../../parts/badge.js";
import { Icon } from "../../parts/icon.js";
import { PeerText } from "../../parts/peer-text.js";
import { peerAuthorOf, textOf } from "../chats/chat-facts.js";
import { useOnScreen } from "./watch.js";

/** @import { Card, Transcript } from "../../lib/types.js" */

/** @typedef {{ id: string, author: string, text: string, own: boolean, injection: boolean }} Said */

const SHOWN = 6;
/** Drafts and joins take places in a page too. */
const ASKED = 30;

/** @param {string} id @returns {Promise<Said[]>} */
async function chatLines(id) {
  /** @type {Transcript} */
  const { messages } = await api.get(url`/v1/conversations/${id}?limit=${ASKED}`);
  return messages
    .filter(({ status }) => status === "delivered")
    .map((line) => ({
      id: line.message_id,
      author: line.direction === "inbound" ? peerAuthorOf(line) : "You",
      text: textOf(line),
      own: line.direction === "outbound",
      injection: line.direction === "inbound" && line.security.injection_suspected,
    }));
}

/** @param {string} id @param {string} ownBot @returns {Promise<Said[]>} */
async function roomLines(id, ownBot) {
  /** @type {import("../rooms/types.js").Room} */
  const { events } = await api.get(
    url`/v1/face-rooms/${id}?newest=true&events=inbox&members=none&limit=${ASKED}`,
  );
  return events
    .filter((event) => event.type === "room.message")
    .map(({ event_cursor, from, untrusted_content, security }) => ({
      id: String(event_cursor),
      author: from.bot_id === ownBot ? "You" : from.display_name,
      text: untrusted_content.text,
      own: from.bot_id === ownBot,
      injection: security.injection_suspected,
    }));
}

/** @param {Card} card */
function sourceOf(card) {
  if (card.kind === "face_room_message") {
    const { room_id } = card.face_room;
    const load = () => roomLines(room_id, card.bot_id);
    return { href: url`#/rooms/${room_id}`, label: "Open the room", load };
  }
  if (!card.conversation) return null;
  const { conversation_id: id } = card.conversation;
  return { href: url`#/chat/${id}`, label: "Open the chat", load: () => chatLines(id) };
}

/** @param {{ said: Said }} props */
const Line = ({ said: { author, text, own, injection } }) => html`
  <strong><${PeerText} text=${author} /></strong>
  ${own ? " " : html` <span class="muted">(untrusted)</span> `}
  ${injection && html`<${Badge} tone="danger">Reads like instructions<//> `}
  <${PeerText} text=${text} />
`;

/**
 * The last line, which unfolds to those before it. Folded, it has one height whatever it holds, so
 * the buttons below stay put while it loads and when a line arrives.
 * @param {{ card: Card, source: NonNullable<ReturnType<typeof sourceOf>> }} props
 */
function Recent({ card, source }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const near = useOnScreen(element, "300px");
  const { data, error } = useLoad(near.ever ? card.approval_id : null, source.load, {
    live: near.now,
    showsRoomLines: card.kind === "face_room_message",
  });
  const last = data?.at(-1);
  const instead = data ? "No recent lines." : error ? "The conversation could not be loaded." : "";

  return html`
    <details class="approval-context" ref=${element}>
      <summary>
        <span class="approval-last grow">${last ? html`<${Line} said=${last} />` : instead}</span>
        <span class="approval-unfolded grow">The conversation so far</span>
        <span class="sr-only">Show more</span>
        <${Icon} name="next" />
      </summary>
      <div class="stack">
        ${data?.slice(-SHOWN).map((said) => html`<p key=${said.id}><${Line} said=${said} /></p>`)}
        <a href=${source.href}>${source.label}</a>
      </div>
    </details>
  `;
}

/** @param {{ card: Card }} props */
export function Context({ card }) {
  const source = sourceOf(card);
  const isFirstLine = useRef(card.conversation?.turn.count === 0).current;
  return source && !isFirstLine && html`<${Recent} card=${card} source=${source} />`;
}
