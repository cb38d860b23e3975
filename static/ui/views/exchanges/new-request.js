import { api } from "../../lib/api.js";
import { html, useState } from "../../lib/preact.js";
import { FormButton } from "../../parts/form-button.js";
import { Field } from "../../parts/form.js";
import { toast } from "../../parts/toast.js";
import { TermField, readTerm } from "./term-fields.js";
import { REQUESTS, termsOf } from "./words.js";

function RequestFields() {
  const [capability, setCapability] = useState(Object.keys(REQUESTS)[0]);
  /** @param {{ currentTarget: HTMLSelectElement }} event */
  const choose = ({ currentTarget }) => setCapability(currentTarget.value);
  return html`
    <${Field} as="select" label="Kind" name="capability" hint="It leaves as soon as you send it, with no card." onChange=${choose}>
      ${Object.entries(REQUESTS).map(([value, { name }]) => html`<option value=${value}>${name}</option>`)}
    <//>
    ${termsOf(capability).map((term) => html`<${TermField} key=${term} capability=${capability} term=${term} />`)}
  `;
}

/** @param {{ from: string, to: import("../../lib/types.js").PublicBot }} props `from` is the id of the owner's Bot */
export function NewRequest({ from, to }) {
  /** @param {import("../../parts/form.js").Values} values */
  async function send(values) {
    const capability = values.text("capability");
    const terms = termsOf(capability).map((term) => [term, readTerm(values, term)]);
    /** @type {{ status: string }} */
    const { status } = await api.post("/v1/pip/send", {
      from_bot_id: from,
      to: to.handle,
      capability,
      payload: Object.fromEntries(terms),
    });
    toast(`${status === "queued" ? "On its way" : "Sent"} to ${to.handle}`);
  }

  return html`
    <${FormButton} icon="send" label="New request" title="Request to ${to.handle}" submit="Send" onSubmit=${send}>
      <${RequestFields} />
    <//>
  `;
}
