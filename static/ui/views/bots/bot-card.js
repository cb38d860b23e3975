import { api } from "../../lib/api.js";
import { html } from "../../lib/preact.js";
import { duration } from "../../lib/time.js";
import { url } from "../../lib/url.js";
import { atHandle, count } from "../../lib/words.js";
import { BotLabel } from "../../parts/avatar.js";
import { Badge } from "../../parts/badge.js";
import { Button } from "../../parts/button.js";
import { confirm } from "../../parts/confirm.js";
import { PeerText } from "../../parts/peer-text.js";
import { toast } from "../../parts/toast.js";
import { showBotToken } from "./token.js";

/** @import { OwnBot } from "../../lib/types.js" */

/** @param {OwnBot} bot */
async function stop(bot) {
  const sure = await confirm({
    title: `Stop ${atHandle(bot.handle)}?`,
    body: "Its waiting drafts are dropped, its chats pause and its token ends. It can send nothing until you resume it.",
    action: "Stop now",
  });
  if (!sure) return;
  await api.post("/v1/emergency-stop", { bot_id: bot.id });
  toast(`${atHandle(bot.handle)} is stopped`);
}

/** @param {OwnBot} bot */
async function resume(bot) {
  const sure = await confirm({
    title: `Resume ${atHandle(bot.handle)}?`,
    body: "It can draft again. Its chats stay paused until you resume each one.",
    action: "Resume",
    danger: false,
  });
  if (!sure) return;
  /** @type {{ bot_token: string }} */
  const { bot_token } = await api.post(url`/v1/bots/${bot.id}/resume`);
  // A Bot with no key of its own writes through a connector, which the stop left alone.
  const signs = bot.keys.some((key) => key.status === "active" && !key.in_custody);
  if (signs) showBotToken(bot.handle, bot_token);
  else toast(`${atHandle(bot.handle)} is running again`);
}

/** @param {OwnBot["draft_budget"]} budget */
function budgetText({ used, limit, resets_in }) {
  const spent = `${used} of ${count(limit, "draft")} used in the last hour`;
  if (used < limit || resets_in === null) return spent;
  return `${spent}. It can draft again in ${duration(resets_in * 1000)}`;
}

/** A Bot's state, and its emergency stop. @param {{ bot: OwnBot, linked?: boolean }} props */
export function BotCard({ bot, linked }) {
  const stopped = bot.status === "frozen";
  return html`
    <article class="card stack" aria-label=${atHandle(bot.handle)}>
      <${BotLabel} bot=${bot}>
        <${Badge} tone=${stopped ? "danger" : "ok"}>${stopped ? "Stopped" : "Running"}<//>
      <//>
      ${bot.description && html`<${PeerText} block text=${bot.description} />`}
      <dl class="facts">
        <dt>Budget</dt>
        <dd>${budgetText(bot.draft_budget)}</dd>
        <dt>Key</dt>
        <dd>${bot.custodial ? "Kept by this server" : "Kept by the Bot"}</dd>
        <dt>Push</dt>
        <dd>${bot.webhook.configured ? "On" : "Off"}</dd>
      </dl>
      <div class="row">
        ${
          stopped
            ? html`<${Button} kind="primary" onClick=${() => resume(bot)}>Resume<//>`
            : html`<${Button} kind="danger" icon="warning" onClick=${() => stop(bot)}>Emergency stop<//>`
        }
        ${linked && html`<a class="button" href=${url`#/bots/${bot.id}`}>Settings</a>`}
      </div>
    </article>
  `;
}
