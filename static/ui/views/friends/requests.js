import { api } from "../../lib/api.js";
import { hasCode } from "../../lib/errors.js";
import { html } from "../../lib/preact.js";
import { useTodo } from "../../lib/todo.js";
import { atHandle } from "../../lib/words.js";
import { Button } from "../../parts/button.js";
import { CapabilityPicker, chosenCapabilities } from "../../parts/capability-picker.js";
import { Field } from "../../parts/form.js";
import { FormButton } from "../../parts/form-button.js";
import { Section } from "../../parts/page.js";
import { VERBATIM } from "../../parts/sign-in/fields.js";
import { TimeLeft } from "../../parts/time.js";
import { toast } from "../../parts/toast.js";
import { FriendRequest } from "../approvals/friend-request.js";
import { end } from "./endings.js";
import { Others } from "./past.js";

/** @import { Bot, Friend } from "./types.js" */

/** @param {{ bot: Bot }} props */
export function AddByHandle({ bot }) {
  /** @param {import("../../parts/form.js").Values} values */
  async function ask(values) {
    const handle = atHandle(values.text("handle"));
    try {
      await api.post("/v1/relationships", {
        from_bot_id: bot.bot_id,
        target_handle: handle,
        message: values.text("message") || null,
        offered_capabilities: chosenCapabilities(values, "offered"),
      });
    } catch (error) {
      if (!hasCode(error, "bot_not_found")) throw error;
      throw new Error(`No Bot here is called ${handle}. Check the spelling.`, { cause: error });
    }
    toast("Request sent");
  }

  return html`
    <${FormButton} small icon="plus" label="Add by handle" title="Ask to be friends" submit="Send request" onSubmit=${ask}>
      <${Field} label="Their Bot's handle" name="handle" placeholder="@sam.bot" required ...${VERBATIM} />
      <${Field} as="textarea" label="Message (optional)" name="message" maxlength="500" />
      <${CapabilityPicker} name="offered" legend="If they accept, they may" />
    <//>
  `;
}

/** @param {{ bot: Bot }} props */
export function Incoming({ bot }) {
  const requests = useTodo().data?.requests.filter(({ my_bot_id }) => my_bot_id === bot.bot_id);
  if (!requests?.length) return null;
  return html`
    <${Section} title="Requests to you">
      ${requests.map((request) => html`<${FriendRequest} key=${request.relationship_id} request=${request} />`)}
    <//>
  `;
}

/** @param {{ requests: Friend[] }} props */
export function Outgoing({ requests }) {
  /** @param {Friend} request */
  const badge = ({ status, expires_at }) =>
    status === "pending_requester_owner"
      ? html`<a href="#/">Waits for your approval</a>`
      : html`<${TimeLeft} until=${expires_at} />`;
  /** @param {Friend} request */
  const action = (request) => html`<${Button} small onClick=${() => end(request)}>Withdraw<//>`;
  return html`<${Others} title="Requests you sent" rows=${requests} badge=${badge} action=${action} />`;
}
