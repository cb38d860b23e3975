import { holdCards } from "../lib/hold.js";
import { visible } from "../lib/invisible.js";
import { html, useId, useLayoutEffect, useRef } from "../lib/preact.js";

/**
 * A modal dialog that is open for as long as it is rendered.
 * @param {object} props
 * @param {string} props.title
 * @param {() => void} [props.onClose] called on Escape; without it, Escape does nothing
 * @param {import("../lib/preact.js").Children} props.children
 */
export function Dialog({ title, onClose, children }) {
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const titleId = useId();

  useLayoutEffect(() => {
    const dialog = element.current;
    const opener = document.activeElement;
    dialog?.showModal();
    return () => {
      dialog?.close();
      holdCards();
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }, []);

  /** @param {Event} event */
  function cancel(event) {
    event.preventDefault();
    onClose?.();
  }

  // A browser closes a dialog on a second Escape, whatever the page says.
  const reopen = () => element.current?.isConnected && element.current.showModal();

  return html`
    <dialog ref=${element} aria-labelledby=${titleId} onCancel=${cancel} onClose=${reopen}>
      <div class="stack">
        <h2 id=${titleId}>${visible(title)}</h2>
        ${children}
      </div>
    </dialog>
  `;
}
