// The end of a chat: the composer, or why there is none.

import { html } from "../../lib/preact.js";
import { useThinking } from "../../lib/presence.js";
import { useAccount } from "../../lib/session.js";
import { url } from "../../lib/url.js";
import { atHandle } from "../../lib/words.js";
import { Composer } from "../../parts/composer.js";
import { PeerText } from "../../parts/peer-text.js";
import { Notice } from "../../parts/states.js";
import { Thinking } from "../../parts/thread.js";
import { Stopped } from "../bots/stopped.js";
import { sidesOf } from "./chat-facts.js";
import { PausedNotice } from "./paused.js";
import { sendToFriend } from "./send.js";

/** @param {{ chat: import("../../lib/types.js").Transcript }} props */
export function ChatFoot({ chat }) {
  const { bots } = useAccount();
  const { own, other } = sidesOf(chat, bots);
  const bot = bots.find(({ id }) => id === own.bot_id);
  const closed = chat.status === "closed";
  const active = bot?.status === "active";

  const thinkers = useThinking(closed || !active ? null : { bot_id: own.bot_id }).filter(
    (presence) => presence.scope === "direct" && presence.bot.handle === other.handle,
  );
  const thinking = html`<${Thinking} names=${thinkers.length > 0 ? [other.display_name] : []} />`;

  /** @param {string} text @param {string} idempotency_key */
  const send = (text, idempotency_key) =>
    sendToFriend({
      from_bot_id: own.bot_id,
      to: other.bot_id,
      conversation_id: chat.conversation_id,
      room_id: chat.room_id,
      text,
      idempotency_key,
    });

  if (closed) {
    return html`
      <${Notice}>
        <p>This chat is closed. <a href=${url`#/chats?peer=${other.bot_id}`}>Other chats with ${other.handle}</a></p>
        ${chat.summary && html`<p>Summary: <${PeerText} text=${chat.summary} /></p>`}
      <//>
    `;
  }
  if (!active) return html`<${Stopped} handle=${own.handle} />`;

  const paused = chat.status.startsWith("paused") && html`<${PausedNotice} chat=${chat} />`;
  if (!bot.custodial) {
    return html`${paused}${thinking}<p class="hint">${atHandle(own.handle)} keeps its own key, so only it can write here.</p>`;
  }
  // A pause leaves the composer in place, with whatever is being typed.
  return html`<${Composer} place=${chat.conversation_id} label="Message to ${other.handle}" onSend=${send}>${paused || thinking}<//>`;
}
