// The room behind a link, before entering it.

import { api } from "../../lib/api.js";
import { secretIn, usePreview } from "../../lib/links.js";
import { html } from "../../lib/preact.js";
import { navigate } from "../../lib/router.js";
import { count } from "../../lib/words.js";
import { BotLabel } from "../../parts/avatar.js";
import { Badge } from "../../parts/badge.js";
import { BotSelect } from "../../parts/bot-select.js";
import { Form } from "../../parts/form.js";
import { Page } from "../../parts/page.js";
import { PeerText } from "../../parts/peer-text.js";
import { Async } from "../../parts/states.js";
import { hashOf } from "./facts.js";

/** @import { Outline, Preview } from "./types.js" */

/** @param {{ link: string, bot: string | null, joined: Outline[] }} props */
export function JoinByLink({ link, bot, joined }) {
  /** @type {import("../../lib/data.js").Loaded<Preview>} */
  const loaded = usePreview(link, "r");

  /** @param {import("../../parts/form.js").Values} values */
  async function join(values) {
    const ticket = await secretIn(link, "r");
    const entry = { ticket, bot_id: values.text("bot"), members: "none" };
    /** @type {Outline} */
    const room = await api.post("/v1/face-rooms/join-invite", entry);
    navigate(hashOf(room), { replace: true });
  }

  /** @param {Preview} room */
  const show = ({ room_id, name, lead, member_count, max_members }) => html`
    <div class="card stack">
      <div>
        <h2><${PeerText} text=${name ?? "A room with no name"} /></h2>
        <p class="hint">${count(member_count, "member")}, of at most ${max_members.toLocaleString("en")}</p>
      </div>
      ${lead && html`<${BotLabel} bot=${{ ...lead, owner_display_name: lead.owner_name }}><${Badge} tone="accent">Lead<//><//>`}
      ${joined.some((room) => room.room_id === room_id) && html`<p>You are in this room already. <a href=${hashOf({ room_id })}>Open it</a></p>`}
      <${Form} submit="Join room" onSubmit=${join}>
        <p class="hint">Members will see your name and your Bot's, and can write to it while you are both there.</p>
        <${BotSelect} label="Join with" chosen=${bot} />
      <//>
    </div>
  `;

  return html`
    <${Page} title="Join a room" back=${{ href: "#/rooms", label: "Rooms" }}>
      <${Async} of=${loaded}>${show}<//>
    <//>
  `;
}
