import { visible } from "../lib/invisible.js";
import { html } from "../lib/preact.js";
import { createStore, useStore } from "../lib/store.js";

const SHOWN_MS = { ok: 3500, danger: 9000 };
const MOST = 3;

const toasts = createStore(/** @type {{ id: number, text: string, tone: string }[]} */ ([]));
let lastId = 0;

/**
 * Says briefly how something went.
 * @param {string} text
 * @param {"ok" | "danger"} [tone]
 * @returns {() => void} a function that takes it away early
 */
export function toast(text, tone = "ok") {
  const id = ++lastId;
  // Good news is replaced by the next, so that working through a queue does not cover the page.
  const others = toasts.get().filter((shown) => shown.tone === "danger" && shown.text !== text);
  toasts.set([...others, { id, text, tone }].slice(-MOST));
  const dismiss = () => toasts.set(toasts.get().filter((shown) => shown.id !== id));
  setTimeout(dismiss, SHOWN_MS[tone]);
  return dismiss;
}

export function Toasts() {
  return html`
    <div class="toasts" role="status">
      ${useStore(toasts).map(
        ({ id, text, tone }) => html`<p key=${id} class="toast ${tone}">${visible(text)}</p>`,
      )}
    </div>
  `;
}
