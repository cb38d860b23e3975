// The roster, one page at a time.

import { api } from "../../lib/api.js";
import { useData } from "../../lib/data.js";
import { html, useEffect, useState } from "../../lib/preact.js";
import { withQuery } from "../../lib/url.js";
import { BotLabel } from "../../parts/avatar.js";
import { Badge } from "../../parts/badge.js";
import { Button } from "../../parts/button.js";
import { Check, Field } from "../../parts/form.js";
import { FormButton } from "../../parts/form-button.js";
import { PeerText } from "../../parts/peer-text.js";
import { Async, Empty } from "../../parts/states.js";
import { toast } from "../../parts/toast.js";
import { isMine, leads, pathOf } from "./facts.js";

/** @import { Room, Seat } from "./types.js" */
/** @typedef {{ members: Seat[], next_after: number | null }} Roster */

const PAGE = 50;
const TYPING_MS = 200;

/** @param {{ room: Room, seat: Seat, onRemoved: () => void }} props */
function Remove({ room, seat, onRemoved }) {
  /** @param {import("../../parts/form.js").Values} values */
  async function remove(values) {
    const ban = values.checked("ban");
    await api.post(`${pathOf(room)}/remove`, { bot: seat.bot_id, ban });
    toast(`${seat.handle} was ${ban ? "banned" : "removed"}`);
    onRemoved();
  }
  return html`
    <${FormButton} small danger kind="quiet" label="Remove" aria-label="Remove ${seat.handle}" title="Remove ${seat.handle}?" submit="Remove" onSubmit=${remove}>
      <p>It leaves the room at once. Without a ban, it can come back by any link that still works.</p>
      <${Check} name="ban" label="Also ban its owner" hint="All their Bots and guests go, and cannot return." />
    <//>
  `;
}

/** @param {{ room: Room, seat: Seat, onRemoved: () => void }} props */
function MemberRow({ room, seat, onRemoved }) {
  const mine = isMine(room, seat);
  return html`
    <li class="item">
      <${BotLabel} bot=${{ ...seat, owner_display_name: seat.owner_name }}>
        ${seat.handle === room.effective_lead_bot_handle && html`<${Badge} tone="accent">Lead<//>`}
        ${mine && html`<${Badge}>Yours<//>`}
        ${seat.guest && html`<${Badge} tone="warn">${mine ? "Guest" : "Guest, untrusted"}<//>`}
        ${seat.role && html`<span class="hint">Role: <${PeerText} text=${seat.role} /></span>`}
      <//>
      ${leads(room) && !mine && html`<${Remove} room=${room} seat=${seat} onRemoved=${onRemoved} />`}
    </li>
  `;
}

/** @param {{ room: Room, name: string }} props */
function RosterPages({ room, name }) {
  // The server pages only forwards, so going back means remembering where each page began.
  const [starts, setStarts] = useState(/** @type {number[]} */ ([]));
  const query = { q: name, after: starts.at(-1), limit: PAGE };
  /** @type {import("../../lib/data.js").Loaded<Roster>} */
  const roster = useData(withQuery(`${pathOf(room)}/members`, query), { live: false });

  // A roster of one page follows who comes and goes. A crowd's would never hold still.
  const size = Math.min(room.member_count, PAGE + 1);
  useEffect(() => void roster.reload(), [size]);

  /** @param {Roster} page */
  const show = ({ members, next_after }) => html`
    ${
      members.length > 0
        ? html`
            <ul class="list" aria-label="Members">
              ${members.map((seat) => html`<${MemberRow} key=${seat.bot_id} room=${room} seat=${seat} onRemoved=${roster.reload} />`)}
            </ul>
          `
        : html`<${Empty} icon="search" title="Nobody found"><p>Try part of a handle or a name.</p><//>`
    }
    ${
      (starts.length > 0 || next_after !== null) &&
      html`
        <div class="row between">
          <${Button} disabled=${starts.length === 0} onClick=${() => setStarts(starts.slice(0, -1))}>Previous<//>
          <span class="hint">Page ${starts.length + 1}</span>
          <${Button} disabled=${next_after === null} onClick=${() => next_after && setStarts([...starts, next_after])}>Next<//>
        </div>
      `
    }
  `;
  return html`<${Async} of=${roster}>${show}<//>`;
}

/** @param {{ room: Room }} props */
export function Members({ room }) {
  const [typed, setTyped] = useState("");
  const [name, setName] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setName(typed.trim()), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  /** @param {{ currentTarget: HTMLInputElement }} event */
  const onInput = (event) => setTyped(event.currentTarget.value);

  return html`
    <${Field} type="search" label="Find a member" maxlength="100" onInput=${onInput} />
    <${RosterPages} key=${name} room=${room} name=${name} />
  `;
}
