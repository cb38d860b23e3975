import { html, useLayoutEffect, useRef } from "../lib/preact.js";
import { list } from "../lib/words.js";
import { Button } from "./button.js";
import { PeerText } from "./peer-text.js";

/** @import { Children } from "../lib/preact.js" */

const NEAR_END_PX = 160;

/**
 * The lines of a page that is a conversation. It opens at its end, and follows new lines only while
 * the reader is there and is not typing in a card.
 * @param {object} props
 * @param {string} props.label
 * @param {unknown} props.last names the newest line
 * @param {() => Promise<unknown>} [props.loadOlder]
 * @param {Children} props.children
 */
export function Thread({ label, last, loadOlder, children }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const page = document.documentElement;
  // Measured while rendering, before the new line makes the page longer.
  const wasAtEnd = page.scrollHeight - page.scrollTop - innerHeight < NEAR_END_PX;
  const follow =
    !element.current ||
    (wasAtEnd && !document.querySelector(".approval :is(input, textarea):focus"));

  useLayoutEffect(() => {
    if (follow) scrollTo(0, page.scrollHeight);
  }, [last]);

  // Older lines are added above the one that the reader was at, which must stay where it is.
  const first = element.current?.querySelector("li");
  const firstTop = first?.getBoundingClientRect().top ?? 0;
  useLayoutEffect(() => {
    if (first?.previousElementSibling) scrollBy(0, first.getBoundingClientRect().top - firstTop);
  });

  return html`
    ${loadOlder && html`<${Button} kind="quiet" onClick=${loadOlder}>Show older lines<//>`}
    <div role="log" aria-label=${label} ref=${element}><ol class="thread">${children}</ol></div>
  `;
}

/** @param {{ names: string[] }} props */
export const Thinking = ({ names }) => html`
  <p class="thinking" role="status">
    ${names.length > 0 && html`<${PeerText} text=${list(names)} /> ${names.length > 1 ? "are" : "is"} thinking…`}
  </p>
`;
