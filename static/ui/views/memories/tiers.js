import { html } from "../../lib/preact.js";
import { Check } from "../../parts/form.js";

/** @type {Record<string, { name: string, tone: import("../../parts/states.js").Tone, means: string }>} */
export const TIERS = {
  L0: {
    name: "Locked",
    tone: "danger",
    means: "It holds personal data or a secret. It never leaves, and its tier cannot change.",
  },
  L1: {
    name: "Private",
    tone: "neutral",
    means: "Your assistant can read it. A line that repeats it waits for you.",
  },
  L2: {
    name: "Shareable",
    tone: "ok",
    means: "It can go along with a request, and outside callers with a token can find it.",
  },
  L3: {
    name: "Sealed",
    tone: "accent",
    means: "Only you can read it. A line that repeats it is refused.",
  },
};

/** Only what the server finds in a memory gives it this tier. */
export const LOCKED = "L0";

/** "Private (L1)" @param {string} tier */
export const tierName = (tier) => `${TIERS[tier].name} (${tier})`;

/** A Form's field `tier`. @param {{ chosen: string }} props */
export const TierPicker = ({ chosen }) => html`
  <fieldset>
    <legend>Tier</legend>
    ${Object.entries(TIERS)
      .filter(([tier]) => tier !== LOCKED)
      .map(
        ([tier, { means }]) =>
          html`<${Check} type="radio" name="tier" value=${tier} defaultChecked=${tier === chosen} label=${tierName(tier)} hint=${means} />`,
      )}
  </fieldset>
`;
