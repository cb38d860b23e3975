import { api } from "../../lib/api.js";
import { html } from "../../lib/preact.js";
import { url } from "../../lib/url.js";
import { Badge } from "../../parts/badge.js";
import { Button } from "../../parts/button.js";
import { CapabilityList } from "../../parts/capability-picker.js";
import { confirm } from "../../parts/confirm.js";
import { CopyButton } from "../../parts/copy.js";
import { PagedList } from "../../parts/paged-list.js";
import { PeerText } from "../../parts/peer-text.js";
import { Empty } from "../../parts/states.js";
import { TimeLeft } from "../../parts/time.js";

/** @import { Invite, Status } from "./types.js" */

/** @type {Record<Status, [import("../../parts/states.js").Tone, string]>} */
const STATES = {
  active: ["ok", "Active"],
  pending_owner: ["warn", "Waits for your approval"],
  used: ["neutral", "Used up"],
  expired: ["neutral", "Expired"],
  revoked: ["neutral", "Revoked"],
  rejected: ["neutral", "Rejected"],
};

/** @param {Invite} invite */
async function revoke({ invite_id }) {
  const question = {
    title: "Revoke this invite?",
    body: "The link stops working. Friends who have already used it stay friends.",
    action: "Revoke",
  };
  if (await confirm(question)) await api.delete(url`/v1/invites/${invite_id}`);
}

/** @param {{ invite: Invite, onShare: (invite: Invite) => void }} props */
function InviteRow({ invite, onShare }) {
  const { status, bot, message, uses, max_uses, expires_at, auto_accept } = invite;
  const [tone, state] = STATES[status];
  return html`
    <li class="invite stack">
      <div>
        <div class="row between"><strong>Shares ${bot.handle}</strong><${Badge} tone=${tone}>${state}<//></div>
        <p class="hint">
          ${uses} of ${max_uses} used${status === "active" && html` · <${TimeLeft} until=${expires_at} />`}
          ${!auto_accept && " · asks you first"}
        </p>
      </div>
      <${PeerText} block text=${message} />
      ${status === "pending_owner" && html`<a href="#/">Decide under Approvals</a>`}
      ${
        status === "active" &&
        html`
          <${CapabilityList} capabilities=${invite.offered_capabilities} />
          <div class="row">
            <${CopyButton} small text=${invite.url}>Copy link<//>
            <${Button} small onClick=${() => onShare(invite)}>QR code<//>
            <${Button} small kind="danger" onClick=${() => revoke(invite)}>Revoke<//>
          </div>
        `
      }
    </li>
  `;
}

/** @param {{ onShare: (invite: Invite) => void }} props */
export function InviteList({ onShare }) {
  /** @param {Invite} invite */
  const row = (invite) =>
    html`<${InviteRow} key=${invite.invite_id} invite=${invite} onShare=${onShare} />`;
  return html`
    <${PagedList} path="/v1/invites" name="invites" row=${row}>
      <${Empty} icon="invites" title="No invites yet"><p>Make one, and send its link to a friend.</p><//>
    <//>
  `;
}
