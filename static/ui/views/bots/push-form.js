import { api } from "../../lib/api.js";
import { html } from "../../lib/preact.js";
import { FormButton } from "../../parts/form-button.js";
import { Check, Field } from "../../parts/form.js";
import { VERBATIM } from "../../parts/sign-in/fields.js";
import { toast } from "../../parts/toast.js";

/** @param {{ path: string, configured: boolean }} props */
export function SetPush({ path, configured }) {
  /** @param {import("../../parts/form.js").Values} values */
  async function save(values) {
    const headers = values.text("headers").match(/\S.*/g) ?? [];
    // Stored headers are never shown again, so leaving them out is the only way to keep them.
    const keep = headers.length === 0 && values.checked("keep");
    await api.put(path, { url: values.text("url"), headers: keep ? undefined : headers });
    toast("Push is on");
  }

  const label = configured ? "Change address" : "Set address";
  return html`
    <${FormButton} small label=${label} title="Where pushes go" submit="Save" onSubmit=${save}>
      <${Field} label="Address" name="url" type="url" placeholder="https://" autocomplete="off" required />
      <${Field}
        as="textarea"
        label="Headers"
        name="headers"
        hint="Optional. Up to 5, one on each line, such as “Authorization: Bearer your-key”."
        autocomplete="off"
        ...${VERBATIM}
      />
      ${
        configured &&
        html`<${Check} name="keep" label="Keep the stored headers" hint="If you give none, and the address stays on the same server." defaultChecked />`
      }
    <//>
  `;
}
