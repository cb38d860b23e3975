import { api } from "../../lib/api.js";
import { html } from "../../lib/preact.js";
import { url } from "../../lib/url.js";
import { Button } from "../../parts/button.js";
import { Section } from "../../parts/page.js";
import { PagedList } from "../../parts/paged-list.js";
import { Ago } from "../../parts/time.js";
import { toast } from "../../parts/toast.js";
import { pathOf } from "./facts.js";

/** @import { Ban, Room } from "./types.js" */

/** @param {{ room: Room }} props */
export function Bans({ room }) {
  const path = `${pathOf(room)}/bans`;

  /** @param {Ban} ban */
  async function lift({ bot_id, handle }) {
    await api.delete(path + url`/${bot_id}`);
    toast(`${handle} can join again`);
  }

  /** @param {Ban} ban */
  const row = (ban) => html`
    <li class="item" key=${ban.bot_id}>
      <span class="grow">The owner of ${ban.handle}<span class="hint">Banned <${Ago} at=${ban.banned_at} /></span></span>
      <${Button} small onClick=${() => lift(ban)}>Lift ban<//>
    </li>
  `;

  return html`
    <${Section} title="Bans">
      <${PagedList} path=${path} name="bans" row=${row}>
        <p class="muted">Nobody is banned. To ban someone, remove them from the members.</p>
      <//>
    <//>
  `;
}
