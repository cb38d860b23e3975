import { api } from "../../lib/api.js";
import { html } from "../../lib/preact.js";
import { url } from "../../lib/url.js";
import { FormButton } from "../../parts/form-button.js";
import { Field } from "../../parts/form.js";

/** @param {{ id: string }} props */
export function CloseChat({ id }) {
  /** @param {import("../../parts/form.js").Values} values */
  const close = (values) =>
    api.post(url`/v1/conversations/${id}/close`, {
      outcome: values.text("outcome"),
      summary: values.text("summary") || null,
    });

  return html`
    <${FormButton} small kind="plain" label="Close chat" title="Close this chat?" submit="Close chat" danger onSubmit=${close}>
      <p>It cannot be reopened, and both sides' waiting drafts are cancelled.</p>
      <${Field} label="How it ended" name="outcome" as="select">
        <option value="abandoned">No conclusion</option>
        <option value="agreed">Agreed</option>
        <option value="declined">Declined</option>
      <//>
      <${Field} label="Summary (optional)" name="summary" hint="The other side sees this." autocomplete="off" />
    <//>
  `;
}
