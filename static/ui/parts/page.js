import { visible } from "../lib/invisible.js";
import { html, useEffect, useId } from "../lib/preact.js";
import { useWaiting } from "../lib/todo.js";
import { Icon } from "./icon.js";
import { PeerText } from "./peer-text.js";

/** @import { Children } from "../lib/preact.js" */

/**
 * The outermost part of every view.
 * @param {object} props
 * @param {string} props.title may be a peer's text
 * @param {Children} [props.intro]
 * @param {{ href: string, label: string }} [props.back]
 * @param {Children} [props.actions]
 * @param {Children} props.children
 */
export function Page({ title, intro, back, actions, children }) {
  const waiting = useWaiting();
  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ""}${visible(title)} · Bot Social`;
  }, [title, waiting]);

  return html`
    <div class="page">
      <header class="page-head">
        ${back && html`<a class="back" href=${back.href}><${Icon} name="back" />${back.label}</a>`}
        <div class="row between">
          <h1><${PeerText} text=${title} /></h1>
          ${actions && html`<div class="row">${actions}</div>`}
        </div>
        ${intro && html`<div class="muted">${intro}</div>`}
      </header>
      ${children}
    </div>
  `;
}

/** @param {{ title: string, intro?: Children, actions?: Children, children: Children }} props */
export function Section({ title, intro, actions, children }) {
  const id = useId();
  return html`
    <section class="section" aria-labelledby=${id}>
      <div>
        <div class="row between">
          <h2 id=${id}>${title}</h2>
          ${actions && html`<div class="row">${actions}</div>`}
        </div>
        ${intro && html`<p class="hint">${intro}</p>`}
      </div>
      ${children}
    </section>
  `;
}
