import { useAction } from "../lib/action.js";
import { html, useId } from "../lib/preact.js";
import { Button } from "./button.js";
import { ErrorNotice } from "./states.js";

/** @import { Children } from "../lib/preact.js" */

/**
 * What a form held when it was sent.
 * @param {HTMLFormElement} form
 */
export function valuesOf(form) {
  const data = new FormData(form);
  /** @param {string} name */
  const raw = (name) => String(data.get(name) ?? "");
  return {
    /** Exactly as typed, for passwords. */
    raw,
    /** @param {string} name */
    text: (name) => raw(name).trim(),
    /** @param {string} name */
    number: (name) => Number(raw(name)),
    /** @param {string} name */
    checked: (name) => data.has(name),
    /** @param {string} name */
    all: (name) => data.getAll(name).map(String),
  };
}

/** @typedef {ReturnType<typeof valuesOf>} Values */

/**
 * Its fields keep their own values, so no reload can disturb them. Whatever `onSubmit` throws shows
 * above the buttons.
 * @param {object} props other props go to the element
 * @param {(values: Values) => unknown} props.onSubmit
 * @param {string} props.submit the main button's label
 * @param {boolean} [props.danger]
 * @param {boolean} [props.reset] empties the fields after a success
 * @param {() => void} [props.onCancel] adds a Cancel button
 * @param {Children} [props.children]
 */
export function Form({ onSubmit, submit, danger, reset, onCancel, children, ...rest }) {
  const { run, busy, error } = useAction(onSubmit);

  /** @param {SubmitEvent & { currentTarget: HTMLFormElement }} event */
  async function send(event) {
    event.preventDefault();
    const form = event.currentTarget;
    if ((await run(valuesOf(form))) && reset) form.reset();
  }

  return html`
    <form class="form" onSubmit=${send} ...${rest}>
      ${children}
      <div class="actions stack">
        <${ErrorNotice} error=${error} />
        <div class="row">
          ${onCancel && html`<${Button} onClick=${onCancel}>Cancel<//>`}
          <${Button} type="submit" kind=${danger ? "danger" : "primary"} busy=${busy}>${submit}<//>
        </div>
      </div>
    </form>
  `;
}

/**
 * @param {object} props other props go to the control
 * @param {Children} props.label
 * @param {Children} [props.hint]
 * @param {"input" | "textarea" | "select"} [props.as]
 * @param {Children} [props.children] a select's options
 */
export function Field({ label, hint, as = "input", children, ...rest }) {
  const id = useId();
  return html`
    <div class="field">
      <label for=${id}>${label}</label>
      <${as} id=${id} aria-describedby=${hint ? `${id}-hint` : undefined} ...${rest}>${children}<//>
      ${hint && html`<p class="hint" id="${id}-hint">${hint}</p>`}
    </div>
  `;
}

/**
 * A checkbox, or with `type="radio"` a radio button.
 * @param {{ label: Children, hint?: Children }} props other props go to the input
 */
export function Check({ label, hint, ...rest }) {
  return html`
    <label class="check">
      <input type="checkbox" ...${rest} />
      <span>${label}${hint && html`<span class="hint">${hint}</span>`}</span>
    </label>
  `;
}
