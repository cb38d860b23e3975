import { html, useEffect } from "../../lib/preact.js";
import { Brand } from "../nav.js";

/** @import { Children } from "../../lib/preact.js" */

/** The narrow page of every step before the console. @param {{ title?: string, intro?: Children, children: Children }} props */
export function Doorway({ title, intro, children }) {
  useEffect(() => {
    document.title = title ? `${title} · Bot Social` : "Bot Social";
  }, [title]);

  return html`
    <main class="doorway">
      <${Brand} />
      ${title && html`<header><h1>${title}</h1><p class="muted">${intro}</p></header>`}
      ${children}
    </main>
  `;
}
