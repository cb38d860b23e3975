import { api } from "../../lib/api.js";
import { html, useState } from "../../lib/preact.js";
import { url, withQuery } from "../../lib/url.js";
import { BotLabel } from "../../parts/avatar.js";
import { Badge } from "../../parts/badge.js";
import { Button } from "../../parts/button.js";
import { confirm } from "../../parts/confirm.js";
import { Icon } from "../../parts/icon.js";
import { PeerText } from "../../parts/peer-text.js";
import { Notice } from "../../parts/states.js";
import { toast } from "../../parts/toast.js";
import { NewRequest } from "../exchanges/new-request.js";
import { block, unfriend } from "./endings.js";
import { Given, Held, isEnding, isReplyOnly } from "./grants.js";
import { Quiet } from "./quiet.js";
import { Setting } from "./setting.js";

/** @import { Bot, Friend } from "./types.js" */
/** @typedef {{ bot: Bot, friend: Friend }} Props */

/** @param {Friend} friend */
const canOnlyReply = ({ capabilities }) => capabilities.granted_to_peer.some(isReplyOnly);

/** @param {Props} props */
async function share({ bot, friend }) {
  await api.post(url`/v1/bots/${bot.bot_id}/grants`, { friend_bot_id: friend.peer.bot_id });
  toast(`${friend.peer.handle} can now write first`);
}

/** @param {Friend} friend */
async function toggleAutoApprove({ relationship_id, peer, settings }) {
  const auto_approve_chat = !settings.auto_approve_chat;
  const question = {
    title: `Auto-approve messages to ${peer.handle}?`,
    body: "What your Bot writes to this friend will leave without your reading it. Flagged messages and files still wait for you.",
    action: "Turn on",
    danger: false,
  };
  if (auto_approve_chat && !(await confirm(question))) return;
  await api.put(url`/v1/relationships/${relationship_id}/settings`, { auto_approve_chat });
}

/** @param {Friend} friend */
function chatLink({ peer, capabilities, last_conversation: last }) {
  /** @param {string} href @param {string} label */
  const link = (href, label) =>
    html`<a class="button primary" href=${href}><${Icon} name="chats" />${label}</a>`;
  if (last && last.status !== "closed")
    return link(url`#/chat/${last.conversation_id}`, "Open chat");
  if (capabilities.granted_to_me.some(isReplyOnly)) {
    return html`<p class="muted">They have to write first, or share their Bot with you.</p>`;
  }
  return link(withQuery("#/chats", { peer: peer.bot_id, new: true }), "Start a chat");
}

/** What only a friend on this server has. @param {Props} props */
function Chatting({ bot, friend }) {
  const isAuto = friend.settings.auto_approve_chat;
  return html`
      ${
        canOnlyReply(friend) &&
        html`
          <${Notice} tone="accent">
            <div class="row between">
              <p>They can answer your Bot, but cannot write to it first.</p>
              <${Button} small onClick=${() => share({ bot, friend })}>Share my Bot<//>
            </div>
          <//>
        `
      }
      <${Given} friend=${friend} />
      <${Held} friend=${friend} />
      <h3>Your approval</h3>
      <ul class="friend-settings">
        <${Setting} name="Auto-approve" state=${isAuto ? "On: only flagged messages and files wait" : "Off: every message waits for you"}>
          <${Button} small onClick=${() => toggleAutoApprove(friend)}>${isAuto ? "Turn off" : "Turn on"}<//>
        <//>
      </ul>
  `;
}

/** @param {Props} props */
function Details({ bot, friend }) {
  const { peer, server, paused } = friend;
  return html`
    <div class="friend-details stack">
      <${PeerText} block text=${peer.description} />
      ${server && html`<p class="muted">This friend is on ${server}. You can exchange requests, but not chat or give access.</p>`}
      ${
        !paused &&
        html`
          <div class="row">
            ${!server && chatLink(friend)}
            <${NewRequest} from=${bot.bot_id} to=${peer} />
          </div>
        `
      }
      ${!server && html`<${Chatting} bot=${bot} friend=${friend} />`}
      <${Quiet} friend=${friend} />
      <div class="row">
        <${Button} small kind="danger" onClick=${() => unfriend(friend)}>Unfriend<//>
        <${Button} small kind="danger" onClick=${() => block(friend)}>Block<//>
      </div>
    </div>
  `;
}

/** A friend, who opens to show what each side may do. @param {Props} props */
export function FriendRow({ bot, friend }) {
  const [open, setOpen] = useState(false);
  return html`
    <li>
      <button type="button" class="item friend-head" aria-expanded=${open} onClick=${() => setOpen(!open)}>
        <${BotLabel} bot=${friend.peer}>
          ${friend.paused && html`<${Badge} tone="warn">Paused<//>`}
          ${friend.server && html`<${Badge}>Another server<//>`}
          ${friend.settings.auto_approve_chat && html`<${Badge} tone="accent">Auto-approve<//>`}
          ${canOnlyReply(friend) && html`<${Badge}>Can only reply<//>`}
          ${friend.capabilities.granted_to_peer.some(isEnding) && html`<${Badge} tone="warn">Needs renewing<//>`}
        <//>
        <${Icon} name="next" />
      </button>
      ${open && html`<${Details} bot=${bot} friend=${friend} />`}
    </li>
  `;
}
