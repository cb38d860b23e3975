import { html, useState } from "../lib/preact.js";
import { Button } from "./button.js";
import { Dialog } from "./dialog.js";
import { Form } from "./form.js";

/** @import { Children } from "../lib/preact.js" */

/**
 * A button that opens a form in a dialog, which closes once `onSubmit` has succeeded.
 * @param {object} props other props go to the button
 * @param {Children} props.label
 * @param {string} props.title
 * @param {string} props.submit
 * @param {(values: import("./form.js").Values) => unknown} props.onSubmit
 * @param {boolean} [props.danger]
 * @param {Children} props.children the fields
 */
export function FormButton({ label, title, submit, onSubmit, danger, children, ...rest }) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);

  /** @param {import("./form.js").Values} values */
  async function send(values) {
    await onSubmit(values);
    close();
  }

  return html`
    <${Button} kind=${danger ? "danger" : "plain"} aria-haspopup="dialog" onClick=${() => setOpen(true)} ...${rest}>${label}<//>
    ${
      open &&
      html`
        <${Dialog} title=${title} onClose=${close}>
          <${Form} submit=${submit} danger=${danger} onSubmit=${send} onCancel=${close}>${children}<//>
        <//>
      `
    }
  `;
}
