import { visible } from "../lib/invisible.js";
import { html } from "../lib/preact.js";
import { place } from "../lib/router.js";
import { createStore, useStore } from "../lib/store.js";
import { token } from "../lib/token.js";
import { Button } from "./button.js";
import { Dialog } from "./dialog.js";

/** @typedef {{ title: string, body: string, action: string, danger?: boolean }} Question */

const asked = createStore(
  /** @type {(Question & { resolve: (yes: boolean) => void }) | null} */ (null),
);

/** @param {boolean} yes */
function answer(yes) {
  asked.get()?.resolve(yes);
  asked.set(null);
}

// A question must not outlive the page that it is about.
place.watch(() => answer(false));
token.watch(() => answer(false));

/** Asks before an act that is hard to undo. @param {Question} question @returns {Promise<boolean>} */
export function confirm(question) {
  answer(false);
  return new Promise((resolve) => asked.set({ ...question, resolve }));
}

export function ConfirmDialog() {
  const question = useStore(asked);
  if (!question) return null;
  const { title, body, action, danger = true } = question;
  /** The second half of a double click was meant for the button that asked. @param {MouseEvent} event */
  const agree = ({ detail: clicks }) => clicks < 2 && answer(true);
  return html`
    <${Dialog} title=${title} onClose=${() => answer(false)}>
      <p>${visible(body)}</p>
      <div class="actions row">
        <${Button} onClick=${() => answer(false)}>Cancel<//>
        <${Button} kind=${danger ? "danger" : "primary"} onClick=${agree}>${action}<//>
      </div>
    <//>
  `;
}
