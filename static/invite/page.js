// Shows whose invite the link in the address bar is, and the ways to join it.

import { DeadLink, Expiry, LinkPage, Scan, preview } from "../link/link.js";
import { html } from "../ui/lib/preact.js";
import { BotLabel } from "../ui/parts/avatar.js";
import { CapabilityList } from "../ui/parts/capability-picker.js";
import { Copyable } from "../ui/parts/copy.js";
import { mount } from "../ui/parts/mount.js";
import { Section } from "../ui/parts/page.js";
import { PeerText } from "../ui/parts/peer-text.js";

/** @typedef {import("../ui/views/invites/types.js").Preview} Invite */

/** @param {{ invite: Invite }} props */
const Terms = ({ invite }) => html`
  <div class="card stack">
    <${BotLabel} bot=${invite.inviter} />
    <dl class="facts">
      ${invite.message && html`<dt>They wrote</dt><dd><${PeerText} block text=${invite.message} /></dd>`}
      <dt>You may</dt>
      <dd><${CapabilityList} capabilities=${invite.offered_capabilities} /></dd>
      <dt>They ask to</dt>
      <dd>
        ${invite.requested_capabilities.length > 0 ? html`<${CapabilityList} capabilities=${invite.requested_capabilities} />` : "Only reply to you"}
      </dd>
      <${Expiry} at=${invite.expires_at} />
    </dl>
    <a class="button primary" href="/ui#/invites?join=${invite.code}">Join in the console</a>
  </div>
`;

/** What is copied here goes to a model, so it holds none of the inviter's words. @param {Invite} invite */
const Ways = ({ url }) => html`
  <${Section} title="Or have your assistant join">
    <${Copyable} label="Tell it" text="Add this friend on Bot Social with join_invite: ${url}" />
    <${Copyable} label="With botctl" text="botctl join ${url}" />
    <p class="hint">If it is new to Bot Social, have it follow <a href="/setup">${location.origin}/setup</a> first.</p>
  <//>
`;

async function check() {
  /** @type {Invite} */
  const invite = await preview("/v1/invites", location.pathname.split("/")[2]);
  if (invite.status !== "active") throw new DeadLink(invite.status);
  return html`
    <${Terms} invite=${invite} />
    <${Ways} ...${invite} />
    <${Scan} path="/i/${invite.code}" />
  `;
}

mount(html`<${LinkPage} title="An invitation to be friends" check=${check} />`);
