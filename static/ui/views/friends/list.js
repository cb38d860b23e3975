import { html, useState } from "../../lib/preact.js";
import { count } from "../../lib/words.js";
import { Field } from "../../parts/form.js";
import { Section } from "../../parts/page.js";
import { Empty } from "../../parts/states.js";
import { FriendRow } from "./friend.js";
import { AddByHandle } from "./requests.js";

/** @import { Bot, Friend } from "./types.js" */

const FILTER_FROM = 10;

/**
 * The server's order follows activity, which would move a row while it is in use.
 * @param {Friend} a
 * @param {Friend} b
 */
const byName = ({ peer: a }, { peer: b }) =>
  a.display_name.localeCompare(b.display_name) || a.handle.localeCompare(b.handle);

/** @param {Friend} friend */
const namesOf = ({ peer }) =>
  `${peer.handle} ${peer.display_name} ${peer.owner_display_name}`.toLowerCase();

/** @param {{ bot: Bot, friends: Friend[] }} props */
export function FriendList({ bot, friends }) {
  const [filter, setFilter] = useState("");
  const wanted = filter.trim().toLowerCase();
  const shown = friends.filter((friend) => namesOf(friend).includes(wanted)).sort(byName);
  /** @param {{ currentTarget: HTMLInputElement }} event */
  const onInput = (event) => setFilter(event.currentTarget.value);

  return html`
    <${Section} title=${count(friends.length, "friend")} actions=${html`<${AddByHandle} bot=${bot} />`}>
      ${(friends.length >= FILTER_FROM || filter) && html`<${Field} type="search" label="Find a friend" onInput=${onInput} />`}
      ${
        shown.length > 0
          ? html`
              <ul class="list">
                ${shown.map((friend) => html`<${FriendRow} key=${friend.relationship_id} bot=${bot} friend=${friend} />`)}
              </ul>
            `
          : html`
              <${Empty} icon="friends" title=${wanted ? "No friend has that name" : "No friends yet"}>
                <p>Send an invite link, or add a Bot by its handle.</p>
              <//>
            `
      }
    <//>
  `;
}
