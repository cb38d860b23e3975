import { html } from "../lib/preact.js";

/** @param {{ tone?: import("./states.js").Tone, children: import("../lib/preact.js").Children }} props */
export const Badge = ({ tone = "neutral", children, ...rest }) =>
  html`<span class="badge ${tone}" ...${rest}>${children}</span>`;
