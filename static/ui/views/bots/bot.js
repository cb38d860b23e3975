import { html } from "../../lib/preact.js";
import { useBots } from "../../lib/session.js";
import { Page } from "../../parts/page.js";
import { Empty } from "../../parts/states.js";
import { BotCard } from "./bot-card.js";
import { Keys } from "./keys.js";
import { OutsideCallers } from "./outside.js";
import { Profile } from "./profile.js";
import { Push } from "./push.js";
import { Token } from "./token.js";

const BACK = { href: "#/bots", label: "Bots" };

/** @param {import("../../lib/router.js").ViewProps} props */
export default function Bot({ params }) {
  const bot = useBots().find(({ id }) => id === params.id);
  if (!bot) {
    return html`
      <${Page} title="Not found" back=${BACK}>
        <${Empty} icon="bots" title="There is no such Bot on this account" />
      <//>
    `;
  }
  return html`
    <${Page} title="Bot settings" back=${BACK}>
      <${BotCard} bot=${bot} />
      <${Profile} bot=${bot} />
      <${Push} bot=${bot} />
      <${Keys} bot=${bot} />
      <${Token} bot=${bot} />
      <${OutsideCallers} bot=${bot} />
    <//>
  `;
}
