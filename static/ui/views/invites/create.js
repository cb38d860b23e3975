import { api } from "../../lib/api.js";
import { html } from "../../lib/preact.js";
import { BotSelect } from "../../parts/bot-select.js";
import { CapabilityPicker, chosenCapabilities } from "../../parts/capability-picker.js";
import { Check, Field } from "../../parts/form.js";
import { FormButton } from "../../parts/form-button.js";

/** @import { Invite } from "./types.js" */

/** @param {import("../../parts/form.js").Values} values @returns {Promise<Invite>} */
const create = (values) =>
  api.post("/v1/invites", {
    bot_id: values.text("bot"),
    message: values.text("message") || null,
    max_uses: values.number("uses"),
    expires_in_hours: values.number("hours"),
    auto_accept: !values.checked("ask"),
    offered_capabilities: chosenCapabilities(values, "offered"),
    requested_capabilities: chosenCapabilities(values, "requested"),
  });

/** @param {{ onCreated: (invite: Invite) => void }} props */
export function NewInvite({ onCreated }) {
  /** @param {import("../../parts/form.js").Values} values */
  const submit = (values) => create(values).then(onCreated);
  return html`
    <${FormButton} kind="primary" icon="plus" label="New invite" title="New invite" submit="Create invite" onSubmit=${submit}>
      <${BotSelect} label="Bot to share" />
      <${Field} as="textarea" label="Message (optional)" hint="Anyone who has the link can read it." name="message" maxlength="500" />
      <div class="columns">
        <${Field} label="People who can use it" name="uses" type="number" min="1" max="50" defaultValue="1" required />
        <${Field} label="Hours that it lasts" name="hours" type="number" min="1" max="720" defaultValue="72" required />
      </div>
      <details>
        <summary>Calendar access and consent</summary>
        <div class="stack">
          <${CapabilityPicker} name="offered" legend="They may" />
          <${CapabilityPicker} name="requested" legend="Ask that your Bot may" />
          <${Check} name="ask" label="Ask me before each person is let in" />
        </div>
      </details>
    <//>
  `;
}
