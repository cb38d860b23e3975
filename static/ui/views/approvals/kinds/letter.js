// Cards of babot/1: a letter that is to leave, and an answer that has come.

import { useData } from "../../../lib/data.js";
import { html } from "../../../lib/preact.js";
import { url } from "../../../lib/url.js";
import { Field } from "../../../parts/form.js";
import { Notice } from "../../../parts/states.js";
import { letterBody, termFacts } from "../../exchanges/letter.js";
import * as words from "../../exchanges/words.js";
import { bind, botParty } from "./pieces.js";

/** @import { Loaded } from "../../../lib/data.js" */
/** @import { OutboundCard, ReviewCard } from "../../../lib/types.js" */
/** @import { Exchange, Saying } from "../../exchanges/types.js" */
/** @import { Editor, Kind } from "./index.js" */

/** Changes the texts of what would leave. Its other terms stay in sight. @param {Saying} saying @returns {Editor} */
export function letterEditor(saying) {
  const { capability, payload } = saying;
  const terms = words.termsOf(capability).filter((term) => term in words.TEXTS);
  const drafted = Object.fromEntries(terms.map((term) => [term, String(payload[term] ?? "")]));
  return {
    drafted,
    inputs: (fields, set) => html`
      ${termFacts(saying, terms)}
      ${terms.map(
        (term) => html`
          <${Field}
            key=${term}
            as="textarea"
            dir="auto"
            label=${term === "note" ? "Note to them" : words.LABELS[term]}
            hint=${term === "note" ? "It is not sent if you decline or close this card." : undefined}
            maxlength=${words.TEXTS[term].most}
            ...${bind(term, { ...drafted, ...fields }, set)}
          />
        `,
      )}
    `,
    request(fields) {
      const edits = terms.map((term) => [term, (fields[term] ?? drafted[term]).trim() || null]);
      const blank = terms.find((term, at) => !edits[at][1] && words.isRequired(capability, term));
      if (blank) throw new Error(`“${words.LABELS[blank]}” cannot be empty.`);
      return { edited_params: Object.fromEntries(edits) };
    },
  };
}

/** Says beforehand that this browser cannot sign. */
export function CustodyNotice() {
  /** @type {Loaded<{ custody: string }>} */
  const { data } = useData("/v1/pip/keys", { live: false });
  return (
    data?.custody === "device" &&
    html`<${Notice} tone="warn">Your key is on your device, so only botctl there can send this. Saying no here closes it and tells them nothing.<//>`
  );
}

/** An answer says little without its request. @param {{ id: string, direction: string }} props `direction` is the request's */
function Answered({ id, direction }) {
  /** @type {Loaded<Exchange>} */
  const { data } = useData(url`/v1/pip/exchanges/${id}`, { live: false });
  const request = data?.letters.findLast(
    (it) =>
      it.direction === direction && it.status === "delivered" && it.capability in words.REQUESTS,
  );
  return (
    request &&
    html`<div class="stack tight"><p class="label">In answer to</p>${letterBody(request)}</div>`
  );
}

/** @param {OutboundCard} card @returns {Kind} */
export function outboundLetter({ pip, status }) {
  const name = words.nameOf(pip.capability);
  const isRequest = pip.capability in words.REQUESTS;
  const party = botParty(isRequest ? `${name} to` : "Answer to", pip.to);
  return {
    ...party,
    approved: `Sent to ${party.subject}`,
    labels: {
      approve: isRequest ? "Send request" : `Send “${name}”`,
      reject: "Do not send",
      note: "Note to Bot",
    },
    quote:
      !isRequest &&
      html`<${Answered} id=${pip.exchange_id} direction="inbound" /><p class="label">${name}</p>`,
    body: termFacts(pip),
    extras: status === "pending" && html`<${CustodyNotice} />`,
    editor: letterEditor(pip),
  };
}

/** @param {ReviewCard} card @returns {Kind} */
export function answerLetter({ pip, status }) {
  const books = pip.books_on_approval;
  return {
    ...botParty(`${words.nameOf(pip.capability)} by`, pip.from),
    byline: "Sent to",
    approved: books ? "Meeting booked" : "Acknowledged",
    acknowledges: !books,
    labels: {
      approve: books ? "Add to calendar" : "Acknowledge",
      reject: books ? "Leave it out" : null,
      note: "Note to Bot",
    },
    body: letterBody(pip),
    extras: books
      ? status === "pending" &&
        html`<p class="hint">They chose this from the free times that auto-share gave them. Neither button sends them anything.</p>`
      : html`<${Answered} id=${pip.exchange_id} direction="outbound" />`,
  };
}
