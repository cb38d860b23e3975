// Hearing less from a friend without ending the friendship.

import { api } from "../../lib/api.js";
import { html } from "../../lib/preact.js";
import { url } from "../../lib/url.js";
import { Button } from "../../parts/button.js";
import { FAMILIES } from "../exchanges/words.js";
import { Setting } from "./setting.js";

/** @import { Friend } from "./types.js" */

/** @param {Friend} friend */
function pauseState({ paused, paused_by_me }) {
  if (paused_by_me) return "You paused it: no chat or requests, either way";
  return paused
    ? "They paused it, and only they can resume it"
    : "A pause stops chat and requests both ways, and keeps all access";
}

/** @param {{ friend: Friend }} props */
export function Quiet({ friend }) {
  const { relationship_id, paused_by_me, muted } = friend;
  const path = url`/v1/relationships/${relationship_id}`;
  return html`
    <h3>Pause and mutes</h3>
    <ul class="friend-settings">
      <${Setting} name="Friendship" state=${pauseState(friend)}>
        <${Button} small onClick=${() => api.post(`${path}/${paused_by_me ? "resume" : "pause"}`)}>${paused_by_me ? "Resume" : "Pause"}<//>
      <//>
      ${muted.map(
        (family) => html`
          <${Setting} key=${family} name=${FAMILIES[family]} state="Muted by a boundary that you sent">
            <${Button} small onClick=${() => api.delete(path + url`/mutes/${family}`)}>Unmute<//>
          <//>
        `,
      )}
    </ul>
  `;
}
