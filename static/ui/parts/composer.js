import { useAction } from "../lib/action.js";
import { idempotencyKey } from "../lib/api.js";
import { visible } from "../lib/invisible.js";
import { keptStores } from "../lib/kept.js";
import { html } from "../lib/preact.js";
import { useStore } from "../lib/store.js";
import { Button } from "./button.js";
import { ErrorNotice } from "./states.js";

export const MAX_LINE_LENGTH = 4000;

/** On a touch keyboard, Enter is the only way to start a new line. */
const enterSends = matchMedia("(pointer: fine)");

const unsentIn = keptStores({ text: "", key: "" });

/**
 * Where the owner types a line. The text stays until it has been sent, also while another page shows.
 * @param {object} props
 * @param {string} props.place the id of the chat or room
 * @param {string} props.label names the chat or room
 * @param {(text: string, idempotencyKey: string) => Promise<unknown>} props.onSend a retry of the same text has the same key
 * @param {import("../lib/preact.js").Children} [props.children] shown above the box
 */
export function Composer({ place, label, onSend, children }) {
  const unsent = unsentIn(place);
  const { text, key } = useStore(unsent);
  /** @param {string} typed */
  const setText = (typed) => unsent.set({ text: typed, key: idempotencyKey() });

  const { run, busy, error } = useAction(async () => {
    if (!text.trim()) return;
    await onSend(text.trim(), key);
    // Whatever was typed while the line was on its way is the start of the next.
    const now = unsent.get().text;
    if (now.startsWith(text)) setText(now.slice(text.length));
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
