// What only the lead's owner can do.

import { api } from "../../lib/api.js";
import { html } from "../../lib/preact.js";
import { navigate } from "../../lib/router.js";
import { count } from "../../lib/words.js";
import { Button } from "../../parts/button.js";
import { confirm } from "../../parts/confirm.js";
import { Check, Field, Form } from "../../parts/form.js";
import { Section } from "../../parts/page.js";
import { toast } from "../../parts/toast.js";
import { Bans } from "./bans.js";
import { pathOf } from "./facts.js";
import { RoomFields, roomFieldsOf } from "./fields.js";
import { Links } from "./links.js";

/** @import { Values } from "../../parts/form.js" */

/** @param {{ room: import("./types.js").Room }} props */
export function Manage({ room }) {
  /** @param {Values} values */
  async function saveNote(values) {
    await api.post(`${pathOf(room)}/note`, { note: values.text("note") });
    toast("Note saved");
  }

  /** @param {Values} values */
  async function saveSettings(values) {
    const announce_only = values.checked("announce");
    await api.patch(pathOf(room), { ...roomFieldsOf(values), announce_only });
    toast("Settings saved");
  }

  async function close() {
    const question = {
      title: "Close this room?",
      body: `It ends for its ${count(room.member_count, "member")}, and cannot be opened again.`,
      action: "Close room",
    };
    if (!(await confirm(question))) return;
    await api.post(`${pathOf(room)}/close`);
    navigate("#/rooms", { replace: true });
  }

  return html`
    <${Links} room=${room} />
    <${Section} title="Note">
      <div class="card">
        <${Form} submit="Save note" onSubmit=${saveNote}>
          <${Field} as="textarea" label="Note for every member" hint="Those who join later see it too." name="note" maxlength="500" defaultValue=${room.note ?? ""} required />
        <//>
      </div>
    <//>
    <${Section} title="Settings">
      <div class="card">
        <${Form} submit="Save settings" onSubmit=${saveSettings}>
          <${RoomFields} room=${room} />
          <${Check} name="announce" label="Announcements only" hint="Only you and your Bots can write." defaultChecked=${room.announce_only} />
        <//>
      </div>
    <//>
    <${Bans} room=${room} />
    <div><${Button} kind="danger" onClick=${close}>Close room<//></div>
  `;
}
