import { asError } from "../lib/errors.js";
import { html, useRef, useState } from "../lib/preact.js";
import { Icon } from "./icon.js";
import { toast } from "./toast.js";

/**
 * @typedef {object} ButtonProps
 * @property {"primary" | "danger" | "quiet" | "plain"} [kind]
 * @property {boolean} [small]
 * @property {import("./icon.js").IconName} [icon]
 * @property {boolean} [busy]
 * @property {(event: MouseEvent) => unknown} [onClick]
 * @property {import("../lib/preact.js").Children} [children]
 */

/**
 * While the promise of `onClick` is pending the button is busy, and a rejection shows as a toast
 * until the next try. A busy button is not `disabled`, which would cost it the focus.
 * @param {ButtonProps} props other props go to the element
 */
export function Button({ kind = "plain", small, icon, busy, onClick, children, ...rest }) {
  const [waiting, setWaiting] = useState(false);
  const running = useRef(false);
  const dismissFailure = useRef(() => {});

  /** @param {MouseEvent} event */
  async function click(event) {
    if (busy || running.current) return event.preventDefault();
    running.current = true;
    dismissFailure.current();
    try {
      const result = onClick?.(event);
      if (!(result instanceof Promise)) return;
      setWaiting(true);
      await result;
    } catch (thrown) {
      dismissFailure.current = toast(asError(thrown).message, "danger");
    } finally {
      running.current = false;
      setWaiting(false);
    }
  }

  return html`
    <button
      type="button"
      class="button ${kind} ${small ? "small" : ""}"
      aria-disabled=${busy || waiting || undefined}
      onClick=${click}
      ...${rest}
    >
      ${icon && html`<${Icon} name=${icon} />`}${children}
    </button>
  `;
}
