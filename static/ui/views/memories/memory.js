// One memory: adding, showing, changing and forgetting it.

import { api } from "../../lib/api.js";
import { html } from "../../lib/preact.js";
import { url } from "../../lib/url.js";
import { Badge } from "../../parts/badge.js";
import { Button } from "../../parts/button.js";
import { confirm } from "../../parts/confirm.js";
import { FormButton } from "../../parts/form-button.js";
import { Field } from "../../parts/form.js";
import { PeerText } from "../../parts/peer-text.js";
import { Ago } from "../../parts/time.js";
import { toast } from "../../parts/toast.js";
import { LOCKED, TIERS, TierPicker, tierName } from "./tiers.js";

/** @import { Values } from "../../parts/form.js" */

/**
 * @typedef {object} Memory
 * @property {string} memory_id
 * @property {string} tier
 * @property {string} body
 * @property {{ injection_suspected: boolean }} security
 * @property {string} updated_at
 */

/** The server may file it under another tier than was asked. @param {Promise<Memory>} saving */
async function report(saving) {
  const { tier } = await saving;
  const why = tier === LOCKED ? ", since it holds personal data or a secret" : "";
  toast(`Saved as ${TIERS[tier].name.toLowerCase()}${why}`);
}

/** @param {{ body?: string }} props */
const BodyField = ({ body }) =>
  html`<${Field} as="textarea" label="Memory" name="body" dir="auto" maxlength="4000" defaultValue=${body} required />`;

/** @param {Values} values */
const add = (values) =>
  report(api.post("/v1/memories", { body: values.text("body"), tier: values.text("tier") }));

export const NewMemory = () => html`
  <${FormButton} kind="primary" icon="plus" label="Add a memory" title="Add a memory" submit="Save" onSubmit=${add}>
    <${BodyField} />
    <${TierPicker} chosen="L1" />
  <//>
`;

/** @param {string} path */
async function forget(path) {
  const sure = await confirm({
    title: "Forget this memory?",
    body: "It is deleted for good, and lines are no longer screened for it.",
    action: "Forget",
  });
  if (!sure) return;
  await api.delete(path);
  toast("Forgotten");
}

/** @param {{ memory: Memory }} props */
export function MemoryRow({ memory: { memory_id, tier, body, security, updated_at } }) {
  const path = url`/v1/memories/${memory_id}`;
  /** @param {string} field */
  const save = (field) => (/** @type {Values} */ values) =>
    report(api.patch(path, { [field]: values.text(field) }));

  return html`
    <li class="item">
      <div class="grow stack tight">
        <${PeerText} block text=${body} />
        <div class="row between">
          <p class="row">
            <${Badge} tone=${TIERS[tier].tone}>${tierName(tier)}<//>
            ${security.injection_suspected && html`<${Badge} tone="warn">Reads like instructions<//>`}
            <span class="hint"><${Ago} at=${updated_at} /></span>
          </p>
          <div class="row tight">
            <${FormButton} small kind="quiet" label="Edit" title="Edit this memory" submit="Save" onSubmit=${save("body")}>
              <${BodyField} body=${body} />
            <//>
            ${
              tier !== LOCKED &&
              html`
                <${FormButton} small kind="quiet" label="Change tier" title="Who may have this memory?" submit="Save" onSubmit=${save("tier")}>
                  <${TierPicker} chosen=${tier} />
                <//>
              `
            }
            <${Button} small kind="quiet" onClick=${() => forget(path)}>Forget<//>
          </div>
        </div>
      </div>
    </li>
  `;
}
