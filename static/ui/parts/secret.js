// Secrets that the server shows once. They are held in memory only, above the router and the login,
// so that neither navigating nor being signed out loses them.

import { download } from "../lib/download.js";
import { visible } from "../lib/invisible.js";
import { html, useEffect } from "../lib/preact.js";
import { createStore, useStore } from "../lib/store.js";
import { Button } from "./button.js";
import { Copyable } from "./copy.js";
import { Dialog } from "./dialog.js";

/**
 * @typedef {object} Secret
 * @property {string} title
 * @property {string} note what it is for, and where to keep it
 * @property {import("../lib/preact.js").Children} [figure] such as a QR code
 * @property {{ label: string, text: string }[]} items
 * @property {string} filename
 */

const queue = createStore(/** @type {Secret[]} */ ([]));

/** @param {Secret} secret */
export const showSecret = (secret) => queue.set([...queue.get(), secret]);

/** @param {string[]} codes */
export const showRecoveryCodes = (codes) =>
  showSecret({
    title: "Your recovery codes",
    note: "Each one lets you set a new password once. Keep them where your assistant cannot read them.",
    items: [{ label: "Recovery codes", text: codes.join("\n") }],
    filename: "bot-social-recovery-codes.txt",
  });

/** A lone secret is saved bare, so that a key file works as it is. @param {Secret["items"]} items */
const fileText = (items) =>
  items
    .map(({ label, text }) => (items.length > 1 ? `${label}:\n${text}\n` : `${text}\n`))
    .join("\n");

export function SecretDialog() {
  const [secret, ...later] = useStore(queue);

  useEffect(() => {
    if (!secret) return;
    const warn = (/** @type {Event} */ event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [secret]);

  if (!secret) return null;
  const { title, note, figure, items, filename } = secret;
  return html`
    <${Dialog} title=${title}>
      <p>${visible(note)} <strong>You will not see this again.</strong></p>
      ${figure}
      ${items.map((item) => html`<${Copyable} ...${item} />`)}
      <div class="actions row">
        <${Button} icon="download" onClick=${() => download(filename, fileText(items))}>Download<//>
        <${Button} kind="primary" onClick=${() => queue.set(later)}>I have saved it<//>
      </div>
    <//>
  `;
}
