import { api } from "../../lib/api.js";
import { hasCode } from "../../lib/errors.js";
import { html } from "../../lib/preact.js";
import { url } from "../../lib/url.js";
import { BotSelect } from "../../parts/bot-select.js";
import { Dialog } from "../../parts/dialog.js";
import { Field, Form } from "../../parts/form.js";
import { join } from "./join.js";

/** @typedef {{ host: string, code: string, link: string }} Foreign */

/** The server would join an invite of its own under any host, which must not pass unseen. @param {string} code */
async function isLocal(code) {
  try {
    await api.get(url`/v1/invites/${code}`);
    return true;
  } catch (thrown) {
    if (hasCode(thrown, "invite_not_found")) return false;
    throw thrown;
  }
}

/** Another server's invite, which cannot be seen before it is joined. @param {{ invite: Foreign, onClose: () => void }} props */
export function ForeignInviteDialog({ invite: { host, code, link }, onClose }) {
  /** @param {import("../../parts/form.js").Values} values */
  async function attempt(values) {
    if (await isLocal(code)) {
      throw new Error(
        `This invite is not from ${host}, but from this server. Paste only its code to see it.`,
      );
    }
    try {
      await join(code, values, link);
    } catch (thrown) {
      if (!hasCode(thrown, "invite_not_found")) throw thrown;
      const advice = `This server is not linked with ${host}, or the link is not valid there.`;
      throw new Error(advice, { cause: thrown });
    }
  }

  return html`
    <${Dialog} title="An invite from another server" onClose=${onClose}>
      <${Form} submit="Try to join" onSubmit=${attempt} onCancel=${onClose}>
        <p>This link is from <strong>${host}</strong>, so you cannot see who made it before you join. It works only if the two servers are linked.</p>
        <p class="hint">That server gets your name and your Bot's. Friends there can exchange requests with you, but not chat.</p>
        <${BotSelect} label="Join with" />
        <${Field} label="Message (optional)" name="message" maxlength="500" />
      <//>
    <//>
  `;
}
