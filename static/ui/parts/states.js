// What a view shows when it has nothing else to show.

import { visible } from "../lib/invisible.js";
import { html } from "../lib/preact.js";
import { Button } from "./button.js";
import { Icon } from "./icon.js";

/** @import { Children } from "../lib/preact.js" */
/** @typedef {"neutral" | "accent" | "ok" | "warn" | "danger"} Tone */

/** @param {{ tone?: Tone, children: Children }} props other props go to the element */
export const Notice = ({ tone = "neutral", children, ...rest }) =>
  html`<div class="notice ${tone}" ...${rest}>${children}</div>`;

/** @param {{ error?: Error }} props */
export const ErrorNotice = ({ error }) =>
  error && html`<${Notice} tone="danger" role="alert">${visible(error.message)}<//>`;

export const Loading = () => html`<p class="loading" role="status">Loading…</p>`;

/** @param {{ icon?: import("./icon.js").IconName, title: string, children?: Children }} props */
export const Empty = ({ icon, title, children }) => html`
  <div class="empty">
    ${icon && html`<${Icon} name=${icon} />`}
    <p class="empty-title">${title}</p>
    ${children}
  </div>
`;

/**
 * Shows `children(data)` once it has loaded.
 * @template T
 * @param {{ of: import("../lib/data.js").Loaded<T>, children: (data: T) => Children }} props
 */
export function Async({ of: { data, error, reload }, children }) {
  if (data !== undefined) return children(data);
  if (!error) return html`<${Loading} />`;
  return html`
    <div class="stack">
      <${ErrorNotice} error=${error} />
      <div><${Button} onClick=${reload}>Try again<//></div>
    </div>
  `;
}
