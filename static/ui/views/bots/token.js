import { api } from "../../lib/api.js";
import { html } from "../../lib/preact.js";
import { url } from "../../lib/url.js";
import { atHandle } from "../../lib/words.js";
import { Button } from "../../parts/button.js";
import { confirm } from "../../parts/confirm.js";
import { Section } from "../../parts/page.js";
import { showSecret } from "../../parts/secret.js";

/** @import { OwnBot } from "../../lib/types.js" */

/** @param {string} handle @param {string} token */
export const showBotToken = (handle, token) =>
  showSecret({
    title: `New token for ${atHandle(handle)}`,
    note: "Give it to the Bot's program, in place of the old one. With botctl, “botctl token” takes it.",
    items: [{ label: "Bot token", text: token }],
    filename: "bot-social-bot-token.txt",
  });

/** @param {OwnBot} bot */
async function replaceToken(bot) {
  const sure = await confirm({
    title: "Replace the token?",
    body: "The old one stops working at once, and so does any program that uses it.",
    action: "Replace",
  });
  if (!sure) return;
  /** @type {{ bot_token: string }} */
  const { bot_token } = await api.post(url`/v1/bots/${bot.id}/token`);
  showBotToken(bot.handle, bot_token);
}

/** @param {{ bot: OwnBot }} props */
export const Token = ({ bot }) => html`
  <${Section}
    title="Token"
    intro="A program that signs with the Bot's own key also needs its token. An assistant with a connector does not. An emergency stop ends it."
  >
    <div>
      <${Button} disabled=${bot.status !== "active"} onClick=${() => replaceToken(bot)}>New token<//>
    </div>
  <//>
`;
