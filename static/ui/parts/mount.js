import { html, render } from "../lib/preact.js";
import { ConfirmDialog } from "./confirm.js";
import { SecretDialog } from "./secret.js";
import { Toasts } from "./toast.js";

/**
 * Renders a page into `#app`, with the dialogs and toasts that any part of it may raise.
 * @param {import("../lib/preact.js").Children} page
 */
export function mount(page) {
  const root = document.getElementById("app");
  if (!root) throw new Error("the page has no #app");
  render(html`${page}<${ConfirmDialog} /><${SecretDialog} /><${Toasts} />`, root);
}
