import { api } from "../../lib/api.js";
import { html, useMemo, useState } from "../../lib/preact.js";
import { useThinking } from "../../lib/presence.js";
import { useTodo } from "../../lib/todo.js";
import { withQuery } from "../../lib/url.js";
import { count } from "../../lib/words.js";
import { BotOptions } from "../../parts/bot-select.js";
import { Bubble, Thinking, Thread } from "../../parts/bubble.js";
import { Composer } from "../../parts/composer.js";
import { PeerText } from "../../parts/peer-text.js";
import { Notice } from "../../parts/states.js";
import { Drafts } from "../approvals/drafts.js";
import { hashOf, isMine, leads, nameOf, pathOf } from "./facts.js";

/** @import { Room, RoomEvent } from "./types.js" */

const MOST_THINKERS = 3;

/** @param {RoomEvent} event @param {boolean} own */
function draw(event, own) {
  if (event.type === "room.message") {
    const { from, untrusted_content, created_at, typed_by_owner, security } = event;
    return html`
      <${Bubble}
        own=${own}
        author="${from.handle} · ${typed_by_owner ? from.owner_name : from.display_name}"
        text=${untrusted_content.text}
        at=${created_at}
        typed=${typed_by_owner}
        injection=${security.injection_suspected}
      />
    `;
  }
  const verb = event.type === "member.joined" ? "joined" : "left";
  const text = "member" in event ? `${event.member.handle} ${verb}.` : event.text;
  return html`<li class="room-event"><${PeerText} text=${text} /></li>`;
}

/** An event never changes, so a busy room redraws only the new ones. @param {{ event: RoomEvent, own: boolean }} props */
const Entry = ({ event, own }) => useMemo(() => draw(event, own), [event, own]);

/** @param {{ room: Room }} props */
function Thinkers({ room }) {
  const names = useThinking({ room_id: room.room_id }).map(({ bot }) => bot.handle);
  const shown = names.length > MOST_THINKERS ? [names[0], count(names.length - 1, "other")] : names;
  return html`<${Thinking} names=${shown} />`;
}

/** @param {{ room: Room }} props */
function Speak({ room }) {
  const [chosen, setChosen] = useState("");
  const bot = room.my_bots.find(({ bot_id }) => bot_id === chosen) ?? room.my_bots.at(0);
  if (!bot)
    return html`<${Notice}>You are reading through a guest. Only its owner can write as it.<//>`;
  if (room.announce_only && !leads(room))
    return html`<${Notice}>Only the lead writes in this room.<//>`;

  /** @param {string} text @param {string} idempotency_key */
  const send = (text, idempotency_key) =>
    api.post(`${pathOf(room)}/messages`, {
      text,
      idempotency_key,
      bot_id: bot.bot_id,
      typed_by_owner: true,
    });
  /** @param {{ currentTarget: HTMLSelectElement }} event */
  const choose = (event) => setChosen(event.currentTarget.value);

  return html`
    <${Composer} label="Message ${nameOf(room)}" onSend=${send}>
      ${room.status === "open" && html`<${Thinkers} room=${room} />`}
      ${
        room.my_bots.length > 1 &&
        html`<select aria-label="Write as" value=${bot.bot_id} onChange=${choose}><${BotOptions} bots=${room.my_bots} /></select>`
      }
    <//>
  `;
}

/** @param {{ room: Room, isPast: boolean }} props `isPast` if the events are an earlier stretch */
export function Talk({ room, isPast }) {
  /** @param {import("../../lib/types.js").Card} card */
  const belongs = (card) =>
    card.kind === "face_room_message" && card.face_room.room_id === room.room_id;
  const lastDraft = useTodo().data?.cards.findLast(belongs);

  return html`
    ${
      room.next_before !== null &&
      html`<a class="button room-step" href=${withQuery(hashOf(room), { before: room.next_before })}>Earlier messages</a>`
    }
    <${Thread} label="Messages" last="${room.event_cursor} ${lastDraft?.approval_id}">
      ${room.events.map(
        (event) =>
          html`<${Entry} key=${event.event_cursor} event=${event} own=${"from" in event && isMine(room, event.from)} />`,
      )}
    <//>
    <${Drafts} belongs=${belongs} />
    ${
      leads(room) &&
      room.member_count === 1 &&
      room.status === "open" &&
      html`<${Notice} tone="accent">Nobody else is here. <a href=${withQuery(hashOf(room), { tab: "manage" })}>Make a link to invite people</a><//>`
    }
    ${isPast ? html`<a class="button room-step" href=${hashOf(room)}>Back to the newest</a>` : html`<${Speak} room=${room} />`}
  `;
}
