import { html } from "../../../lib/preact.js";
import { atHandle } from "../../../lib/words.js";
import { Avatar } from "../../../parts/avatar.js";
import { Icon } from "../../../parts/icon.js";
import { PeerText } from "../../../parts/peer-text.js";

/** @import { Children } from "../../../lib/preact.js" */
/** @import { Fields } from "./index.js" */

/** @param {Children} face @param {string} title @param {Children} name @param {Children} detail */
const party = (face, title, name, detail) => html`
  ${face}
  <div class="grow">
    <h2><span class="muted">${title}</span> ${name}</h2>
    <span class="hint">${detail}</span>
  </div>
`;

/** @param {string} title @param {import("../../../lib/types.js").PublicBot} bot */
export const botParty = (title, bot) => ({
  title,
  subject: atHandle(bot.handle),
  party: party(
    html`<${Avatar} bot=${bot} />`,
    title,
    html`<${PeerText} text=${bot.display_name} />`,
    html`${atHandle(bot.handle)} · <${PeerText} text=${bot.owner_display_name} />`,
  ),
});

/**
 * @param {string} title
 * @param {{ icon: import("../../../parts/icon.js").IconName, name: string, detail: string }} group
 */
export const groupParty = (title, { icon, name, detail }) => ({
  title,
  subject: name,
  party: party(
    html`<span class="avatar"><${Icon} name=${icon} /></span>`,
    title,
    html`<${PeerText} text=${name} />`,
    detail,
  ),
});

/** Terms with their values, leaving out those that have none. @param {Record<string, Children>} rows */
export const facts = (rows) => html`
  <dl class="facts">
    ${Object.entries(rows).map(([term, value]) => value && html`<dt>${term}</dt><dd>${value}</dd>`)}
  </dl>
`;

/**
 * @param {string | null | undefined} text
 * @param {import("../../../lib/segments.js").Highlight[]} [highlights]
 */
export const prose = (text, highlights) =>
  text && html`<${PeerText} block text=${text} highlights=${highlights} />`;

/**
 * The props that tie an input to one of an editor's fields.
 * @param {string} name
 * @param {Fields} fields
 * @param {(changed: Fields) => void} set
 */
export const bind = (name, fields, set) => ({
  value: fields[name],
  /** @param {{ currentTarget: HTMLInputElement }} event */
  onInput: ({ currentTarget }) => set({ [name]: currentTarget.value }),
});
