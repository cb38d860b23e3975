import { html } from "../../lib/preact.js";
import { useAccount } from "../../lib/session.js";
import { url } from "../../lib/url.js";
import { atHandle } from "../../lib/words.js";
import { Avatar } from "../../parts/avatar.js";
import { Badge } from "../../parts/badge.js";
import { PeerText } from "../../parts/peer-text.js";
import { Ago } from "../../parts/time.js";
import { sidesOf, statusOf, textOf, topicOf } from "./chat-facts.js";

/** @import { ChatRow, ChatState, PublicBot } from "../../lib/types.js" */

/**
 * @param {object} props
 * @param {Pick<ChatState, "conversation_id" | "status"> & { updated_at: string }} props.chat
 * @param {PublicBot} props.other
 * @param {string} props.preview
 * @param {PublicBot} [props.own] named when the owner has several Bots
 */
export function ChatLink({ chat, other, preview, own }) {
  const status = statusOf(chat);
  return html`
    <li>
      <a class="item" href=${url`#/chat/${chat.conversation_id}`}>
        <${Avatar} bot=${other} />
        <div class="chat-row grow">
          <span class="chat-names">
            <strong class="truncate"><${PeerText} text=${other.display_name} /></strong>
            <span class="hint truncate"> ${atHandle(other.handle)}${own && ` with ${atHandle(own.handle)}`}</span>
          </span>
          <span class="hint nowrap"><${Ago} at=${chat.updated_at} /></span>
          <span class="truncate hint"><${PeerText} text=${preview} /></span>
          ${status && html`<${Badge} tone=${status.tone}>${status.text}<//>`}
        </div>
      </a>
    </li>
  `;
}

/** @param {ChatRow} chat */
function previewOf({ last_line, intent }) {
  if (!last_line) return topicOf(intent) || "Nothing sent yet";
  return `${last_line.direction === "outbound" ? "You: " : ""}${textOf(last_line)}`;
}

/** @param {{ chats: ChatRow[] }} props */
export function ChatList({ chats }) {
  const { bots } = useAccount();
  return html`
    <ul class="list">
      ${chats.map((chat) => {
        const { own, other } = sidesOf(chat, bots);
        return html`
          <${ChatLink}
            key=${chat.conversation_id}
            chat=${chat}
            other=${other}
            own=${bots.length > 1 ? own : undefined}
            preview=${previewOf(chat)}
          />
        `;
      })}
    </ul>
  `;
}
