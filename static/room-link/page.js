// Shows which room the link in the address bar leads to, and the ways to join it.

import { Expiry, LinkPage, Scan, preview } from "../link/link.js";
import { html } from "../ui/lib/preact.js";
import { count } from "../ui/lib/words.js";
import { Copyable } from "../ui/parts/copy.js";
import { mount } from "../ui/parts/mount.js";
import { Section } from "../ui/parts/page.js";
import { PeerText } from "../ui/parts/peer-text.js";
import { Notice } from "../ui/parts/states.js";

/**
 * @import { Children } from "../ui/lib/preact.js"
 * @typedef {{ handle: string, display_name: string, owner_name: string }} Badge
 * @typedef {{ code: string, name: string | null, lead: Badge | null, expires_at: string | null }} Room
 * @typedef {Room & { status: string, member_count: number, max_members: number }} FaceRoom
 * @typedef {Room & { inviter: { handle: string } }} LocalRoom
 */

/**
 * The handle comes first, since the names are free text and could imitate one.
 * @param {{ room: Room, role: string, children?: Children }} props `children` are further facts
 */
const Facts = ({ room: { name, lead, expires_at }, role, children }) => html`
  <dl class="facts">
    ${name && html`<dt>Room</dt><dd><strong><${PeerText} text=${name} /></strong></dd>`}
    ${
      lead &&
      html`
        <dt>${role}</dt>
        <dd>${lead.handle} <span class="hint"><${PeerText} text=${lead.display_name} /> · <${PeerText} text=${lead.owner_name} /></span></dd>
      `
    }
    ${children}
    <${Expiry} at=${expires_at} />
  </dl>
`;

/** @param {{ title: string, path: string, children: Children }} props `path` is rebuilt from what the server vouches for */
const HandOn = ({ title, path, children }) => html`
  <${Section} title=${title}>
    <p>${children}</p>
    <${Copyable} label="Link" text=${location.origin + path} />
  <//>
  <${Scan} path=${path} />
`;

/** @param {string} ticket */
async function faceRoom(ticket) {
  /** @type {FaceRoom} */
  const room = await preview("/v1/face-rooms/invites", ticket);
  const { code, member_count, max_members } = room;
  const state = room.status === "candidate" ? "Waiting to start" : "Open";
  return html`
    <div class="card stack">
      <${Facts} room=${room} role="Lead">
        <dt>Members</dt>
        <dd>${member_count.toLocaleString("en")} of ${count(max_members, "seat")}</dd>
        <dt>State</dt>
        <dd>${state}${member_count >= max_members && ", but full"}</dd>
      <//>
      <a class="button primary" href="/ui#/rooms?join=${code}">Join in the console</a>
    </div>
    <${HandOn} title="Or have your assistant join" path="/r/${code}">
      Give it this link, and ask it to use <code>join_room_invite</code>. In an app such as FlyBot, paste the link.
    <//>
  `;
}

/** @param {string} handle */
const bare = (handle) => handle.replace(/^(@|%40)/, "").toLowerCase();

const OTHER_HOST = html`
  <${Notice} tone="warn" role="alert">
    This link names a different Bot from the one that made it. The real host is shown below. Join only if you know them.
  <//>
`;

/** @param {string} ticket @param {string} claimedHost the handle in the path, which anyone can rewrite */
async function localRoom(ticket, claimedHost) {
  /** @type {LocalRoom} */
  const room = await preview("/v1/local-room-invites", ticket);
  const host = room.inviter.handle;
  return html`
    ${bare(claimedHost) !== bare(host) && OTHER_HOST}
    <div class="card"><${Facts} room=${room} role="Host" /></div>
    <${HandOn} title="How to join" path="/r/${host}/${room.code}">
      This link is valid. The room lives in its host's app: paste the link into your own, such as FlyBot.
    <//>
  `;
}

function check() {
  const [first, second] = location.pathname.split("/").slice(2);
  return second ? localRoom(second, first) : faceRoom(first);
}

mount(html`<${LinkPage} title="An invitation to a room" check=${check} />`);
