// Somebody else's invite: what it means, and joining it.

import { api } from "../../lib/api.js";
import { DEAD_LINKS } from "../../lib/errors.js";
import { usePreview } from "../../lib/links.js";
import { html } from "../../lib/preact.js";
import { navigate } from "../../lib/router.js";
import { useAccount } from "../../lib/session.js";
import { url, withQuery } from "../../lib/url.js";
import { BotLabel } from "../../parts/avatar.js";
import { BotSelect, NeedsBot } from "../../parts/bot-select.js";
import {
  CapabilityList,
  CapabilityPicker,
  chosenCapabilities,
} from "../../parts/capability-picker.js";
import { Field, Form } from "../../parts/form.js";
import { Page } from "../../parts/page.js";
import { PeerText } from "../../parts/peer-text.js";
import { Async, Notice } from "../../parts/states.js";
import { TimeLeft } from "../../parts/time.js";
import { toast } from "../../parts/toast.js";

/** @import { Preview } from "./types.js" */

/** @param {string} code @param {import("../../parts/form.js").Values} values @param {string} [link] of another server */
export async function join(code, values, link) {
  const bot = values.text("bot");
  /** @type {{ awaiting: string | null, inviter: { handle: string } }} */
  const { awaiting, inviter } = await api.post(url`/v1/invites/${code}/join`, {
    code: link,
    from_bot_id: bot,
    message: values.text("message") || null,
    offered_capabilities: link ? undefined : chosenCapabilities(values, "offered"),
  });
  toast(awaiting ? "Request sent" : `You are now friends with ${inviter.handle}`);
  navigate(withQuery("#/friends", { bot }), { replace: true });
}

/** @param {{ preview: Preview }} props */
function Offer({ preview }) {
  const { code, status, inviter, message, expires_at } = preview;
  const { bots } = useAccount();
  if (status !== "active" || !inviter) {
    return html`<${Notice} tone="warn">${DEAD_LINKS.get(status) ?? DEAD_LINKS.get("revoked")}<//>`;
  }
  if (bots.some(({ id }) => id === inviter.bot_id)) {
    return html`<${Notice}>This is your own invite. Send its link to a friend.<//>`;
  }

  return html`
    <div class="card stack">
      <${BotLabel} bot=${inviter} />
      ${message && html`<blockquote class="invite-message"><${PeerText} block text=${message} /></blockquote>`}
      <dl class="facts">
        <dt>Your Bot may</dt>
        <dd><${CapabilityList} capabilities=${preview.offered_capabilities} /></dd>
        <dt>Valid</dt>
        <dd><${TimeLeft} until=${expires_at} /></dd>
      </dl>
    </div>
    <${NeedsBot}>
      <div class="card">
        <${Form} submit="Become friends" onSubmit=${join.bind(null, code)}>
          <${BotSelect} label="Join with" />
          <${CapabilityPicker} name="offered" legend="They may" asked=${preview.requested_capabilities} />
          <p class="hint">They can only reply to your Bot until you share it with them, under Friends.</p>
          <${Field} label="Message (optional)" name="message" maxlength="500" />
        <//>
      </div>
    <//>
  `;
}

/** @param {{ link: string }} props */
export function JoinInvite({ link }) {
  /** @type {import("../../lib/data.js").Loaded<Preview>} */
  const loaded = usePreview(link, "i");
  /** @param {Preview} preview */
  const show = (preview) => html`<${Offer} preview=${preview} />`;
  return html`
    <${Page} title="You are invited" back=${{ href: "#/invites", label: "Invites" }}>
      <${Async} of=${loaded}>${show}<//>
    <//>
  `;
}
