// Choosing one of the times of a meeting proposal, or a part of one.

import { html } from "../../../lib/preact.js";
import { fromWallClock, toWallClock } from "../../../lib/time.js";
import { Check, Field } from "../../../parts/form.js";
import { rangeOf } from "../../exchanges/letter.js";
import { bind } from "./pieces.js";

/** @import { ReviewCard } from "../../../lib/types.js" */
/** @import { Interval } from "../../exchanges/types.js" */
/** @import { Chooser, Fields } from "./index.js" */

/** A longer slot is likely free time, of which a meeting needs only a part. */
const LONGEST_WHOLE_MS = 60 * 60_000;

/** @type {Fields} */
const DRAFT = { slot: "draft" };

/** @param {Interval} slot @param {number} index @returns {Fields} */
const whole = ({ start, end }, index) => ({
  slot: String(index),
  start: toWallClock(start),
  end: toWallClock(end),
});

/** An input holds only minutes, so an end that was left alone keeps its exact time. @param {string} wall @param {string} exact */
const instant = (wall, exact) => (wall === toWallClock(exact) ? exact : fromWallClock(wall));

/** @param {ReviewCard} card @param {Fields} [chosen] @returns {Chooser & { takesDraft: boolean }} */
export function slotChooser({ approval_id, pip }, chosen) {
  const { slots = [] } = pip.untrusted_content;
  const choice = chosen ?? (pip.draft ? DRAFT : slots.length === 1 ? whole(slots[0], 0) : {});
  /** @type {Interval | undefined} */
  const slot = slots[Number(choice.slot)];
  const takesDraft = choice.slot === DRAFT.slot;

  return {
    takesDraft,
    inputs(choose) {
      /** @param {string} label @param {Fields} value */
      const option = (label, value) =>
        html`<${Check} type="radio" name=${approval_id} label=${label} checked=${choice.slot === value.slot} onChange=${() => choose(value)} />`;
      /** @param {Fields} changed */
      const set = (changed) => choose({ ...choice, ...changed });
      return html`
        <fieldset>
          <legend>Choose a time</legend>
          ${slots.map((it, index) => option(rangeOf(it), whole(it, index)))}
          ${pip.draft && option("Answer as your Bot drafted", DRAFT)}
        </fieldset>
        ${
          slot &&
          Date.parse(slot.end) - Date.parse(slot.start) > LONGEST_WHOLE_MS &&
          html`
            <div class="columns">
              <${Field} label="Starts" type="datetime-local" ...${bind("start", choice, set)} />
              <${Field} label="Ends" type="datetime-local" ...${bind("end", choice, set)} />
            </div>
          `
        }
      `;
    },
    request() {
      if (takesDraft) return {};
      if (!slot) throw new Error("Choose one of the times first.");
      if (!choice.start || choice.end <= choice.start) {
        throw new Error("Give the meeting a start, and an end that comes after it.");
      }
      return {
        slot: { start: instant(choice.start, slot.start), end: instant(choice.end, slot.end) },
      };
    },
  };
}
