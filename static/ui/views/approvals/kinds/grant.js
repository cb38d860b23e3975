import { BUSY_TIMES, USUAL_TERMS, capabilityName, scopeText } from "../../../lib/capabilities.js";
import { html } from "../../../lib/preact.js";
import { count } from "../../../lib/words.js";
import { Field } from "../../../parts/form.js";
import { highlightsOf } from "../findings.js";
import { bind, botParty, facts, prose } from "./pieces.js";

/** @import { GrantCard } from "../../../lib/types.js" */
/** @import { Editor, Kind } from "./index.js" */

/** @param {string} typed */
function wholeDays(typed) {
  if (!/^0*[1-9]\d*$/.test(typed)) throw new Error("Days must be a whole number, from 1 up.");
  return Number(typed);
}

/** @param {GrantCard["grant_request"]} request @returns {Editor} */
function termsEditor(request) {
  const scope = request.capability === BUSY_TIMES ? request.scope : null;
  const [from = "", until = ""] =
    scope?.hours?.split("-").map((time) => time.padStart(5, "0")) ?? [];
  return {
    drafted: {
      days: String(USUAL_TERMS.days),
      ahead: String(scope?.window_days ?? ""),
      from,
      until,
    },
    inputs: (fields, set) => html`
      <p class="label">${capabilityName(request.capability)}</p>
      <div class="columns">
        <${Field} label="For how many days" type="number" min="1" ...${bind("days", fields, set)} />
        ${
          scope &&
          html`
          <${Field} label="How many days ahead" type="number" min="1" ...${bind("ahead", fields, set)} />
          <${Field} label="Each day from" type="time" ...${bind("from", fields, set)} />
          <${Field} label="Until" type="time" ...${bind("until", fields, set)} />
        `
        }
      </div>
    `,
    request: (fields) => ({
      edited_params: {
        expires_in_days: wholeDays(fields.days),
        scope: scope && {
          // A limit that was not asked for may stay blank.
          window_days: scope.window_days || fields.ahead ? wholeDays(fields.ahead) : undefined,
          hours:
            scope.hours || fields.from || fields.until
              ? `${fields.from}-${fields.until}`
              : undefined,
        },
      },
    }),
  };
}

/** Its asker's owner sees it first, and then the owner who is asked. @param {GrantCard} card @returns {Kind} */
export function grant(card) {
  const request = card.grant_request;
  const fromPeer = request.from.bot_id !== card.bot_id;
  return {
    ...(fromPeer
      ? botParty("Give access to", request.from)
      : botParty("Ask for access from", request.to)),
    approved: fromPeer ? "Access given" : "Request sent",
    fromPeer,
    body: facts({
      [fromPeer ? "They ask to" : "You ask to"]: capabilityName(request.capability),
      Within: scopeText(request.scope),
      For: fromPeer && count(USUAL_TERMS.days, "day"),
    }),
    extras:
      request.reason &&
      facts({
        [fromPeer ? "Their reason (untrusted)" : "Reason"]: prose(
          request.reason,
          highlightsOf(card),
        ),
      }),
    editor: fromPeer ? termsEditor(request) : undefined,
  };
}
