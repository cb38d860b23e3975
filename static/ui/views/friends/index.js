import { useData } from "../../lib/data.js";
import { html } from "../../lib/preact.js";
import { navigate } from "../../lib/router.js";
import { withQuery } from "../../lib/url.js";
import { BotOptions, NeedsBot } from "../../parts/bot-select.js";
import { Field } from "../../parts/form.js";
import { Page } from "../../parts/page.js";
import { Async } from "../../parts/states.js";
import { Stopped } from "../bots/stopped.js";
import { Exchanges } from "../exchanges/list.js";
import { FriendList } from "./list.js";
import { Blocked, History } from "./past.js";
import { Incoming, Outgoing } from "./requests.js";

/** @import { Overview } from "./types.js" */

/** @param {{ currentTarget: HTMLSelectElement }} event */
const chooseBot = ({ currentTarget }) =>
  navigate(withQuery("#/friends", { bot: currentTarget.value }), { replace: true });

/** @param {Overview} overview */
function Circle({ bots, bot, friends, pending_outgoing, others }) {
  if (!bot) return html`<${NeedsBot} />`;
  return html`
    ${
      bots.length > 1 &&
      html`
        <${Field} as="select" label="Friends of" hint="Each Bot has friends of its own." value=${bot.bot_id} onChange=${chooseBot}>
          <${BotOptions} bots=${bots} />
        <//>
      `
    }
    ${bot.status === "frozen" && html`<${Stopped} handle=${bot.handle} />`}
    <${FriendList} bot=${bot} friends=${friends} />
    <${Incoming} bot=${bot} />
    <${Outgoing} requests=${pending_outgoing} />
    <${Exchanges} />
    <${Blocked} rows=${others.filter((row) => row.blocked_by_me)} />
    <${History} rows=${others.filter((row) => !row.blocked_by_me)} />
  `;
}

/** @param {import("../../lib/router.js").ViewProps} props */
export default function Friends({ query }) {
  /** @type {import("../../lib/data.js").Loaded<Overview>} */
  const overview = useData(withQuery("/v1/friends-overview", { bot_id: query.get("bot") }));
  return html`
    <${Page} title="Friends" actions=${html`<a class="button primary" href="#/invites">Invite a friend</a>`}>
      <${Async} of=${overview}>${Circle}<//>
    <//>
  `;
}
