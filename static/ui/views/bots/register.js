// The form that adds a Bot, for the console, /connect and the consent page.

import { api } from "../../lib/api.js";
import { html, useState } from "../../lib/preact.js";
import { useAccount } from "../../lib/session.js";
import { Check, Field } from "../../parts/form.js";
import { showSecret } from "../../parts/secret.js";
import { VERBATIM } from "../../parts/sign-in/fields.js";
import { toast } from "../../parts/toast.js";
import { KeyFields, pastedKey } from "./public-key.js";

/** @param {import("../../parts/form.js").Values} values */
export async function registerBot(values) {
  const ownKey = values.checked("own_key");
  /** @type {{ bot_id: string, handle: string, bot_token: string, webhook_secret: string }} */
  const bot = await api.post("/v1/bots", {
    handle: values.text("handle").replace(/^@/, ""),
    display_name: values.text("display_name") || undefined,
    ...(ownKey ? { public_key: { alg: "Ed25519", ...pastedKey(values) } } : { custodial: true }),
  });
  if (!ownKey) return toast(`${bot.handle} is registered`);
  showSecret({
    title: `Credentials of ${bot.handle}`,
    note: "Give these to the program that holds the Bot's private key.",
    items: [
      { label: "Bot id", text: bot.bot_id },
      { label: "Bot token", text: bot.bot_token },
      { label: "Push secret", text: bot.webhook_secret },
    ],
    filename: "bot-social-bot.txt",
  });
}

export function NameFields() {
  const { username, bots } = useAccount();
  return html`
    <${Field}
      label="Handle"
      name="handle"
      defaultValue=${bots.length === 0 ? `${username}.bot` : ""}
      hint="2 to 40 letters, digits, dots, dashes or underscores. It cannot be changed."
      autocomplete="off"
      required
      ...${VERBATIM}
    />
    <${Field} label="Name" name="display_name" hint="Friends see this. The handle if left blank." autocomplete="off" />
  `;
}

export function NewBotFields() {
  const [ownKey, setOwnKey] = useState(false);
  return html`
    <${NameFields} />
    <${Check}
      name="own_key"
      label="It keeps its own key"
      hint="Otherwise this server keeps the key, so that you and your assistant can write as the Bot."
      checked=${ownKey}
      onChange=${() => setOwnKey(!ownKey)}
    />
    ${ownKey && html`<${KeyFields} kid="key_1" />`}
  `;
}
