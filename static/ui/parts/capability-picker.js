import { CAPABILITIES, DEFAULT_CAPABILITIES, capabilityName } from "../lib/capabilities.js";
import { html } from "../lib/preact.js";
import { Badge } from "./badge.js";
import { Check } from "./form.js";

/**
 * Checkboxes for a Form. Read them with `chosenCapabilities`.
 * @param {object} props
 * @param {string} props.name
 * @param {import("../lib/preact.js").Children} props.legend
 * @param {string[]} [props.chosen] ticked at first
 * @param {string[]} [props.asked] marked as the other side's wish
 */
export function CapabilityPicker({ name, legend, chosen = [], asked = [] }) {
  const extras = Object.entries(CAPABILITIES).filter(
    ([key]) => !DEFAULT_CAPABILITIES.includes(key),
  );
  return html`
    <fieldset>
      <legend>${legend}</legend>
      <${Check} label="Send messages and see the profile" hint="Part of every friendship" checked disabled />
      ${extras.map(
        ([key, capability]) => html`
          <${Check}
            name=${name}
            value=${key}
            defaultChecked=${chosen.includes(key)}
            label=${html`${capability.name} ${asked.includes(key) && html`<${Badge} tone="accent">Asked for<//>`}`}
            hint=${capability.hint}
          />
        `,
      )}
    </fieldset>
  `;
}

/** @param {import("./form.js").Values} values @param {string} name */
export const chosenCapabilities = (values, name) => [...DEFAULT_CAPABILITIES, ...values.all(name)];

/** @param {{ capabilities: string[] }} props */
export const CapabilityList = ({ capabilities }) => html`
  <span class="row tight">
    ${capabilities.map((key) => html`<${Badge}>${capabilityName(key)}<//>`)}
  </span>
`;
