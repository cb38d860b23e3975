// The end of a room: the composer, or why there is none.

import { keptStores } from "../../lib/kept.js";
import { html } from "../../lib/preact.js";
import { useThinking } from "../../lib/presence.js";
import { useAccount } from "../../lib/session.js";
import { useStore } from "../../lib/store.js";
import { count } from "../../lib/words.js";
import { BotOptions } from "../../parts/bot-select.js";
import { Composer } from "../../parts/composer.js";
import { Notice } from "../../parts/states.js";
import { Thinking } from "../../parts/thread.js";
import { sendTyped } from "../approvals/typed.js";
import { Stopped } from "../bots/stopped.js";
import { isMine, leads, nameOf, pathOf } from "./facts.js";

/** @import { Room } from "./types.js" */

const MOST_THINKERS = 3;

/** Unsent text outlasts the page, so the choice of the Bot that it is for must too. */
const speakerIn = keptStores("");

/** @param {{ room: Room }} props */
function Thinkers({ room }) {
  const names = useThinking({ room_id: room.room_id }).map(({ bot }) => bot.handle);
  const shown = names.length > MOST_THINKERS ? [names[0], count(names.length - 1, "other")] : names;
  return html`<${Thinking} names=${shown} />`;
}

/** @param {{ room: Room }} props */
export function Speak({ room }) {
  const { bots } = useAccount();
  const speaker = speakerIn(room.room_id);
  const chosen = useStore(speaker);
  const bot = room.my_bots.find(({ bot_id }) => bot_id === chosen) ?? room.my_bots.at(0);
  if (!bot)
    return html`<${Notice}>You are reading through a guest. Only its owner can write as it.<//>`;
  if (room.announce_only && !leads(room))
    return html`<${Notice}>Only the lead writes in this room.<//>`;
  if (!bots.some(({ id, status }) => status === "active" && isMine(room, { bot_id: id })))
    return html`<${Stopped} handle=${bot.handle} />`;

  /** @param {string} text @param {string} idempotency_key */
  const send = (text, idempotency_key) =>
    sendTyped(`${pathOf(room)}/messages`, { text, idempotency_key, bot_id: bot.bot_id });

  /** @param {{ currentTarget: HTMLSelectElement }} event */
  const choose = (event) => speaker.set(event.currentTarget.value);

  return html`
    <${Composer} place=${room.room_id} label="Message in ${nameOf(room)}" onSend=${send}>
      ${room.status === "open" && html`<${Thinkers} room=${room} />`}
      ${
        room.my_bots.length > 1 &&
        html`<select aria-label="Write as" value=${bot.bot_id} onChange=${choose}><${BotOptions} bots=${room.my_bots} /></select>`
      }
    <//>
  `;
}
