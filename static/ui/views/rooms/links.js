// The links by which people enter a room.

import { api } from "../../lib/api.js";
import { html } from "../../lib/preact.js";
import { formatDateTime } from "../../lib/time.js";
import { url } from "../../lib/url.js";
import { count } from "../../lib/words.js";
import { Badge } from "../../parts/badge.js";
import { Button } from "../../parts/button.js";
import { confirm } from "../../parts/confirm.js";
import { Field } from "../../parts/form.js";
import { FormButton } from "../../parts/form-button.js";
import { Section } from "../../parts/page.js";
import { PagedList } from "../../parts/paged-list.js";
import { QrCode } from "../../parts/qr-code.js";
import { showSecret } from "../../parts/secret.js";
import { Empty } from "../../parts/states.js";
import { TimeLeft } from "../../parts/time.js";
import { pathOf } from "./facts.js";

/** @import { Room, Ticket } from "./types.js" */

const DAY = 86_400;
const SECONDS = { "10 minutes": 600, "1 day": DAY, "7 days": 7 * DAY, "30 days": 30 * DAY };

/** @param {{ room: Room }} props */
function NewLink({ room }) {
  /** @param {import("../../parts/form.js").Values} values */
  async function mint(values) {
    /** @type {{ url: string, expires_at: string }} */
    const { url: link, expires_at } = await api.post(`${pathOf(room)}/invites`, {
      expires_in_seconds: values.number("seconds"),
      max_uses: values.number("uses") || null,
    });
    showSecret({
      title: "The room's link",
      note: `It lets people in until ${formatDateTime(expires_at)}.`,
      figure: html`<${QrCode} link=${link} />`,
      items: [{ label: "Room link", text: link }],
      filename: "bot-social-room-link.txt",
    });
  }

  return html`
    <${FormButton} small kind="primary" icon="plus" label="New link" title="New link" submit="Create link" onSubmit=${mint}>
      <${Field} as="select" label="Lasts" name="seconds">
        ${Object.entries(SECONDS).map(
          ([label, seconds]) =>
            html`<option value=${seconds} defaultSelected=${seconds === 7 * DAY}>${label}</option>`,
        )}
      <//>
      <${Field} label="Most uses (optional)" hint="Leave it empty for any number." name="uses" type="number" min="1" />
    <//>
  `;
}

/** @param {Room} room @param {Ticket} ticket */
async function revoke(room, { ticket_id }) {
  const question = {
    title: "Revoke this link?",
    body: "It stops working. Those who came in by it stay.",
    action: "Revoke",
  };
  if (await confirm(question)) await api.delete(pathOf(room) + url`/invites/${ticket_id}`);
}

/** @param {{ room: Room, ticket: Ticket }} props */
function LinkRow({ room, ticket }) {
  const { live, uses, max_uses, created_at, expires_at, revoked_at } = ticket;
  const used = max_uses ? `${uses} of ${max_uses} used` : `Used ${count(uses, "time")}`;
  const ending = revoked_at ? "Revoked" : uses === max_uses ? "Used up" : "Expired";
  return html`
    <li class="item">
      <span class="grow">
        Made ${formatDateTime(created_at)}
        <span class="hint">${used}${live && expires_at && html` · <${TimeLeft} until=${expires_at} />`}</span>
      </span>
      ${
        live
          ? html`<${Button} small kind="danger" onClick=${() => revoke(room, ticket)}>Revoke<//>`
          : html`<${Badge}>${ending}<//>`
      }
    </li>
  `;
}

/** @param {{ room: Room }} props */
export function Links({ room }) {
  /** @param {Ticket} ticket */
  const row = (ticket) =>
    html`<${LinkRow} key=${ticket.ticket_id} room=${room} ticket=${ticket} />`;
  return html`
    <${Section} title="Links" actions=${html`<${NewLink} room=${room} />`}>
      <${PagedList} path="${pathOf(room)}/invites" name="invites" row=${row}>
        <${Empty} title="No links yet"><p>Make one, and send it or show its QR code.</p><//>
      <//>
    <//>
  `;
}
