import { html } from "../../lib/preact.js";
import { useAccount } from "../../lib/session.js";
import { atHandle } from "../../lib/words.js";

/** The owner's Bots, without those that were removed from a home. */
export const useBots = () => useAccount().bots.filter(({ status }) => status !== "revoked");

/** The options of a select whose value is a Bot's id. @param {{ chosen?: string | null }} props */
export const BotOptions = ({ chosen }) =>
  useBots().map(
    ({ id, handle }) =>
      html`<option key=${id} value=${id} defaultSelected=${id === chosen}>${atHandle(handle)}</option>`,
  );
