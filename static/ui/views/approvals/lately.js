// What the home page shows below the queue. None of it needs an answer.

import { useData } from "../../lib/data.js";
import { html } from "../../lib/preact.js";
import { useAccount } from "../../lib/session.js";
import { url } from "../../lib/url.js";
import { count, list } from "../../lib/words.js";
import { Section } from "../../parts/page.js";
import { PeerText } from "../../parts/peer-text.js";
import { Empty } from "../../parts/states.js";
import { Ago } from "../../parts/time.js";
import { ChatList } from "../chats/chat-list.js";
import { CardRows } from "./card-rows.js";

/** @import { Loaded } from "../../lib/data.js" */
/** @import { Card, ChatRow } from "../../lib/types.js" */

const FEW = 4;
const WEEK_MS = 7 * 24 * 3600_000;

/** @param {string} href @param {string} label */
const link = (href, label) => html`<a class="button quiet small" href=${href}>${label}</a>`;

export function Missed() {
  /** @type {Loaded<{ approvals: Card[] }>} */
  const expired = useData(url`/v1/approvals?status=expired&limit=${FEW}`);
  /** @type {Loaded<{ approvals: Card[] }>} */
  const cancelled = useData(url`/v1/approvals?status=cancelled&limit=${FEW}`);
  const cards = [expired, cancelled]
    .flatMap(({ data }) => data?.approvals ?? [])
    .filter((card) => card.decision !== "superseded")
    .filter((card) => Date.now() - Date.parse(card.decided_at ?? card.expires_at) < WEEK_MS);
  if (cards.length === 0) return null;
  return html`
    <${Section} title="Expired and cancelled" intro="None of these was sent. Ask your Bot to draft again what still matters.">
      <${CardRows} cards=${cards} most=${FEW} />
    <//>
  `;
}

export function RecentChats() {
  const { bots } = useAccount();
  /** @type {Loaded<{ conversations: ChatRow[] }>} */
  const { data } = useData(url`/v1/conversations?order=activity&limit=${FEW}`);
  if (!data) return null;
  if (data.conversations.length > 0) {
    return html`
      <${Section} title="Recent chats" actions=${link("#/chats", "All chats")}>
        <${ChatList} chats=${data.conversations} />
      <//>
    `;
  }
  return bots.length === 0
    ? html`<${Empty} icon="bots" title="You have no Bot yet"><a class="button primary" href="#/bots">Set one up</a><//>`
    : html`
        <${Empty} icon="friends" title="No chats yet">
          <div class="row">
            <a class="button" href="#/invites">Invite a friend</a>
            <a class="button" href="#/chats?new">Start a chat</a>
          </div>
        <//>
      `;
}

/**
 * @typedef {object} Recap
 * @property {string} room_id
 * @property {string | null} note
 * @property {string} closed_at
 * @property {{ owner_name: string }[]} members none for a crowd
 * @property {{ approved: number, rejected: number }} decisions
 */

/** @param {Recap} recap */
function recapRow({ room_id, note, closed_at, members, decisions }) {
  const names = list(members.map(({ owner_name }) => owner_name));
  return html`
    <li key=${room_id} class="item">
      <div class="grow">
        <p class="truncate"><${PeerText} text=${note || names || "A large room"} /></p>
        <span class="hint">${count(decisions.approved, "line")} approved, ${decisions.rejected} rejected</span>
      </div>
      <span class="hint nowrap"><${Ago} at=${closed_at} /></span>
    </li>
  `;
}

export function WeeksRooms() {
  /** @type {Loaded<{ rooms: Recap[] }>} */
  const { data } = useData("/v1/digest");
  if (!data?.rooms.length) return null;
  return html`
    <${Section} title="Rooms that closed this week">
      <ul class="list">${data.rooms.toReversed().map(recapRow)}</ul>
    <//>
  `;
}
