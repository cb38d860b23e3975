import { html, useMemo } from "../../lib/preact.js";
import { useTodo } from "../../lib/todo.js";
import { withQuery } from "../../lib/url.js";
import { Bubble } from "../../parts/bubble.js";
import { PeerText } from "../../parts/peer-text.js";
import { Notice } from "../../parts/states.js";
import { Thread } from "../../parts/thread.js";
import { Drafts } from "../approvals/drafts.js";
import { hashOf, isMine, leads } from "./facts.js";
import { Speak } from "./speak.js";

/** @import { Room, RoomEvent } from "./types.js" */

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
