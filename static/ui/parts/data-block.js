import { html } from "../lib/preact.js";
import { PeerText } from "./peer-text.js";

/** @param {unknown} value */
export const hasData = (value) => value != null && JSON.stringify(value) !== "{}";

/** Structured data that travels with a line. @param {{ value: unknown }} props */
export function DataBlock({ value }) {
  const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
  return html`<pre><${PeerText} text=${text} /></pre>`;
}
