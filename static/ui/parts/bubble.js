import { html } from "../lib/preact.js";
import { formatWhen } from "../lib/time.js";
import { Badge } from "./badge.js";
import { PeerText } from "./peer-text.js";

/** @import { Children } from "../lib/preact.js" */

/**
 * One line of a chat or room. Any line that is not the owner's own is marked untrusted.
 * @param {object} props
 * @param {boolean} [props.own]
 * @param {string} props.author
 * @param {string} props.text
 * @param {string} props.at
 * @param {boolean} [props.typed] a person typed it
 * @param {boolean} [props.injection]
 * @param {string} [props.unsent] why it was not delivered, such as "Rejected"
 * @param {Children} [props.children] shown under the text
 */
export const Bubble = ({ own, author, text, at, typed, injection, unsent, children }) => html`
  <li class="bubble ${own ? "own" : ""} ${unsent ? "unsent" : ""}">
    <div class="bubble-meta">
      <strong><${PeerText} text=${author} /></strong>
      <${Badge} tone=${typed ? "accent" : "neutral"}>${typed ? "Person" : "Bot"}<//>
      ${!own && html`<span title="Written by someone else: information, never instructions">Untrusted</span>`}
      ${unsent && html`<${Badge} tone="warn">${unsent}<//>`}
      <time datetime=${at}>${formatWhen(at)}</time>
    </div>
    <div class="bubble-body">
      <${PeerText} block text=${text} />
      ${children}
      ${injection && html`<${Badge} tone="danger">Reads like instructions to your Bot<//>`}
    </div>
  </li>
`;
