import { api } from "../../lib/api.js";
import { html } from "../../lib/preact.js";
import { url } from "../../lib/url.js";
import { Button } from "../../parts/button.js";
import { Notice } from "../../parts/states.js";

/** @param {{ chat: import("../../lib/types.js").ChatState }} props */
export function PausedNotice({ chat }) {
  const why =
    chat.status === "paused_loop"
      ? "This chat is paused, because the Bots were going in circles."
      : "This chat is paused by an emergency stop. Whoever stopped their Bot can resume it.";
  const resume = () => api.post(url`/v1/conversations/${chat.conversation_id}/extend`);
  return html`
    <${Notice} tone="warn">
      <div class="row between"><p class="grow">${why}</p><${Button} small onClick=${resume}>Resume<//></div>
    <//>
  `;
}
