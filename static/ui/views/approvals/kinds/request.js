// A friend's request by babot/1. Deciding its card sends the answer.

import { html } from "../../../lib/preact.js";
import { letterBody, termFacts } from "../../exchanges/letter.js";
import { hasDecline, isPlainConsent, nameOf } from "../../exchanges/words.js";
import { CustodyNotice, letterEditor } from "./letter.js";
import { botParty } from "./pieces.js";
import { slotChooser } from "./slots.js";

/** @import { ReviewCard } from "../../../lib/types.js" */
/** @import { Fields, Kind } from "./index.js" */

/** The yes that has no draft behind it: its button, and what it does. @type {Record<string, [string, string]>} */
const YES = {
  "scheduling.read": [
    "Send my free times",
    "They get the times in that span when you are free, from 9:00 to 18:00 in the next 14 days, and can book one. They see none of your entries.",
  ],
  "scheduling.propose": ["Confirm and book", "Confirming tells them, and books the meeting."],
  "boundary.assert": [
    "Send acknowledgement",
    "They are told that you have read it. It holds either way.",
  ],
};

/** What the owner can add to a plain yes: only a note. */
const BARE = { capability: "", payload: {} };

/** @param {ReviewCard} card @param {Fields} [choice] @returns {Kind} */
export function requestLetter(card, choice) {
  const { pip } = card;
  const party = botParty(`${nameOf(pip.capability)} from`, pip.from);
  const settled = { ...party, byline: "Asked of", approved: `Answer sent to ${party.subject}` };
  if (card.status !== "pending") return { ...settled, quote: letterBody(pip), body: null };

  const { slots } = pip.capability === "scheduling.propose" ? pip.untrusted_content : {};
  const chooser = slots?.length ? slotChooser(card, choice) : undefined;
  const draft = chooser && !chooser.takesDraft ? undefined : pip.draft;
  const [yes, effect] = YES[pip.capability] ?? ["Accept", "They are told whichever you choose."];
  const canSayYes = Boolean(draft) || slots?.length !== 0;
  const hasEditor = canSayYes && !isPlainConsent(pip.capability);

  return {
    ...settled,
    rejected: "Declined",
    labels: {
      approve: draft ? `Send “${nameOf(draft.capability)}”` : canSayYes ? yes : null,
      reject: hasDecline(pip.capability) ? "Decline" : "Close unanswered",
      edit: draft ? "Edit" : "Add a note",
      note: "Note to Bot",
    },
    quote: letterBody(pip, chooser ? ["slots"] : []),
    chooser,
    body:
      draft &&
      html`
        <div class="stack tight" role="group" aria-label="Your Bot's draft">
          <p class="label">Your Bot's draft: ${nameOf(draft.capability)}</p>
          ${termFacts(draft)}
        </div>
      `,
    extras: html`
      ${draft?.capability === "scheduling.confirm" && html`<p class="hint">Sending it also books the meeting.</p>`}
      ${!draft && canSayYes && html`<p class="hint">${effect}</p>`}
      <${CustodyNotice} />
    `,
    editor: hasEditor ? letterEditor(draft ?? BARE) : undefined,
  };
}
