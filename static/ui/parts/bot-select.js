// Which of the owner's Bots acts.

import { visible } from "../lib/invisible.js";
import { html } from "../lib/preact.js";
import { useBots } from "../lib/session.js";
import { atHandle } from "../lib/words.js";
import { Field } from "./form.js";
import { Empty } from "./states.js";

/** @typedef {{ bot_id: string, handle: string, display_name: string }} Choice */

const useActiveBots = () => useBots().filter(({ status }) => status === "active");

/** @param {{ bots: Choice[], chosen?: string | null }} props `chosen` is the id selected at first */
export const BotOptions = ({ bots, chosen }) =>
  bots.map(
    ({ bot_id, handle, display_name }) =>
      html`<option key=${bot_id} value=${bot_id} defaultSelected=${bot_id === chosen}>${atHandle(handle)} · ${visible(display_name)}</option>`,
  );

/**
 * A Form's field `bot`. With only one Bot there is nothing to ask.
 * @param {{ label: string, chosen?: string | null }} props
 */
export function BotSelect({ label, chosen }) {
  const bots = useActiveBots();
  if (bots.length === 0) return html`<${NeedsBot} />`;
  if (bots.length === 1) return html`<input type="hidden" name="bot" value=${bots[0].bot_id} />`;
  return html`<${Field} as="select" name="bot" label=${label}><${BotOptions} bots=${bots} chosen=${chosen} /><//>`;
}

/** @param {{ children?: import("../lib/preact.js").Children }} props what needs a running Bot */
export function NeedsBot({ children }) {
  if (useActiveBots().length > 0) return children;
  return html`
    <${Empty} icon="bots" title="You need a running Bot for this">
      <a class="button primary" href="#/bots">Add or resume a Bot</a>
    <//>
  `;
}
