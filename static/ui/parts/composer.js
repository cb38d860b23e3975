import { useAction } from "../lib/action.js";
import { idempotencyKey } from "../lib/api.js";
import { visible } from "../lib/invisible.js";
import { html, useMemo, useState } from "../lib/preact.js";
import { Button } from "./button.js";
import { ErrorNotice } from "./states.js";

export const MAX_LINE_LENGTH = 4000;

/** On a touch keyboard, Enter is the only way to start a new line. */
const enterSends = matchMedia("(pointer: fine)");

/**
 * Where the owner types a line. The text stays until it has been sent.
 * @param {object} props
 * @param {string} props.label names the chat or room
 * @param {(text: string, idempotencyKey: string) => Promise<unknown>} props.onSend a retry of the same text has the same key
 * @param {import("../lib/preact.js").Children} [props.children] shown above the box
 */
export function Composer({ label, onSend, children }) {
  const [text, setText] = useState("");
  const key = useMemo(idempotencyKey, [text]);

  const { run, busy, error } = useAction(async () => {
    if (!text.trim()) return;
    await onSend(text.trim(), key);
    // Whatever was typed while the line was on its way is the start of the next.
    setText((now) => (now.startsWith(text) ? now.slice(text.length) : now));
  });

  /** @param {KeyboardEvent} event */
  function sendOnEnter(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !enterSends.matches) return;
    event.preventDefault();
    run();
  }

  return html`
    <div class="composer">
      ${children}
      <${ErrorNotice} error=${error} />
      <div class="composer-box">
        <textarea
          rows="1"
          aria-label=${visible(label)}
          placeholder=${visible(label)}
          maxlength=${MAX_LINE_LENGTH}
          value=${text}
          onInput=${(/** @type {{ currentTarget: HTMLTextAreaElement }} */ event) => setText(event.currentTarget.value)}
          onKeyDown=${sendOnEnter}
        />
        <${Button} kind="primary" icon="send" aria-label="Send" busy=${busy} onClick=${() => run()} />
      </div>
    </div>
  `;
}
