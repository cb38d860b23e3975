import { findInvisible, withoutInvisible } from "../../../lib/invisible.js";
import { html } from "../../../lib/preact.js";
import { count } from "../../../lib/words.js";
import { Button } from "../../../parts/button.js";
import { MAX_LINE_LENGTH } from "../../../parts/composer.js";
import { DataBlock, hasData } from "../../../parts/data-block.js";
import { Files } from "../../../parts/files.js";
import { Check } from "../../../parts/form.js";
import { topicOf } from "../../chats/chat-facts.js";
import { highlightsOf } from "../findings.js";
import { bind, botParty, facts, groupParty, prose } from "./pieces.js";

/** @import { Card, Intent, MessageCard, Payload, RoomCard } from "../../../lib/types.js" */
/** @import { Editor, Kind } from "./index.js" */

/** @param {Card} card @param {Payload} line @returns {Editor} */
function lineEditor(card, { text, structured }) {
  const highlights = highlightsOf(card);
  return {
    drafted: { text, data: "keep" },
    inputs: (fields, set) => html`
      ${highlights.length > 0 && html`<div class="hint">${prose(text, highlights)}</div>`}
      <textarea aria-label="Your version" dir="auto" maxlength=${MAX_LINE_LENGTH} ...${bind("text", fields, set)} />
      ${
        findInvisible(fields.text).length > 0 &&
        html`
        <div>
          <${Button} small onClick=${() => set({ text: withoutInvisible(fields.text) })}>Remove invisible characters<//>
        </div>
      `
      }
      ${
        hasData(structured) &&
        html`
        <${Check}
          label="Send this data with it"
          checked=${fields.data === "keep"}
          onChange=${() => set({ data: fields.data === "keep" ? "drop" : "keep" })}
        />
        <${DataBlock} value=${structured} />
      `
      }
    `,
    request(fields) {
      if (!fields.text.trim()) throw new Error("The text is empty. Write something, or reject it.");
      const edit = fields.data === "drop" ? { structured: null } : {};
      return { edited_payload: { text: fields.text, ...edit } };
    },
  };
}

/** @param {Card} card @param {Payload} line */
const lineKind = (card, line) => ({
  line,
  body: html`
    <div class="approval-text">${prose(line.text, highlightsOf(card))}</div>
    ${hasData(line.structured) && html`<${DataBlock} value=${line.structured} />`}
  `,
  editor: lineEditor(card, line),
});

/** What the Bot wrote when it opened the chat, which leaves with its first line. @param {Intent} intent */
function sharedIntent(intent) {
  const rows = {
    Topic: prose(topicOf(intent)),
    Details: hasData(intent.params) && html`<${DataBlock} value=${intent.params} />`,
    Goal:
      hasData(intent.success_criteria) && html`<${DataBlock} value=${intent.success_criteria} />`,
  };
  if (!Object.values(rows).some(Boolean)) return null;
  return html`<div class="stack tight"><p class="label">Also sent with this first line</p>${facts(rows)}</div>`;
}

/** @param {MessageCard} card @returns {Kind} */
export function message(card) {
  const { to, payload, typed_by_owner, shares_intent } = card.message;
  const party = botParty("Message to", to);
  const intent = shares_intent && card.conversation && sharedIntent(card.conversation.intent);
  return {
    ...party,
    ...lineKind(card, payload),
    approved: `Sent to ${party.subject}`,
    typed: typed_by_owner,
    sharesIntent: Boolean(intent),
    extras: html`
      <${Files} files=${payload.attachments} />
      ${intent}
    `,
  };
}

/** @param {RoomCard} card @returns {Kind} */
export function roomLine(card) {
  const { room_name, member_count, payload, typed_by_owner } = card.face_room;
  const name = room_name ?? "a room";
  const detail = `${count(member_count, "member")} will see it`;
  return {
    ...groupParty("Message in", { icon: "rooms", name, detail }),
    ...lineKind(card, payload),
    approved: `Sent in ${name}`,
    typed: typed_by_owner,
  };
}
