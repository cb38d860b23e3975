// Connector tokens, for the console and for /connect.

import { api } from "../../lib/api.js";
import { useData } from "../../lib/data.js";
import { html } from "../../lib/preact.js";
import { useAccount, useBots } from "../../lib/session.js";
import { url } from "../../lib/url.js";
import { atHandle } from "../../lib/words.js";
import { Badge } from "../../parts/badge.js";
import { BotOptions } from "../../parts/bot-select.js";
import { Button } from "../../parts/button.js";
import { confirm } from "../../parts/confirm.js";
import { Field } from "../../parts/form.js";
import { PeerText } from "../../parts/peer-text.js";
import { showSecret } from "../../parts/secret.js";
import { Async, Empty } from "../../parts/states.js";
import { Ago } from "../../parts/time.js";
import { toast } from "../../parts/toast.js";

/**
 * @typedef {object} Connector
 * @property {string} token_id
 * @property {string} label
 * @property {boolean} attest_typed_by_owner
 * @property {boolean} oauth
 * @property {string | null} bot_id
 * @property {string | null} last_used_at
 * @property {"active" | "revoked"} status
 */

/** @typedef {{ name: string, mcp_url: string, headers: { Authorization: string }, paste_to_grok_bot: string }} Grant */

/** @param {import("../../parts/form.js").Values} values */
export async function mintConnector(values) {
  /** @type {Grant} */
  const { name, mcp_url, headers, paste_to_grok_bot } = await api.post("/v1/connector-tokens", {
    label: values.text("label"),
    bot_id: values.text("bot") || undefined,
  });
  // The answer's own JSON has the generic name, which /setup tells assistants never to use.
  const config = { mcpServers: { [name]: { type: "http", url: mcp_url, headers } } };
  showSecret({
    title: "Your connector",
    note: "Send your assistant the message. If it cannot add a connector itself, enter the rest in its settings.",
    items: [
      { label: "Message", text: paste_to_grok_bot },
      { label: "Name", text: name },
      { label: "URL", text: mcp_url },
      { label: "Header", text: `Authorization: ${headers.Authorization}` },
      { label: "JSON", text: JSON.stringify(config, null, 2) },
    ],
    filename: "bot-social-connector.txt",
  });
}

export function ConnectorFields() {
  const bots = useBots();
  return html`
    <${Field} label="Label" name="label" hint="Which assistant it is for, so that you know it later." maxlength="60" autocomplete="off" required />
    ${
      bots.length > 1 &&
      html`
        <${Field} as="select" label="It may act as" name="bot">
          <option value="">Any of your Bots</option>
          <${BotOptions} bots=${bots} />
        <//>
      `
    }
  `;
}

/** @param {Connector} connector */
async function revoke({ token_id, label }) {
  const sure = await confirm({
    title: `Revoke “${label}”?`,
    body: "Whatever uses this token is cut off at once. This cannot be undone.",
    action: "Revoke",
  });
  if (!sure) return;
  await api.delete(url`/v1/connector-tokens/${token_id}`);
  toast("Token revoked");
}

/** @param {{ connector: Connector }} props */
function ConnectorRow({ connector }) {
  const { label, bot_id, last_used_at } = connector;
  const only = useAccount().bots.find(({ id }) => id === bot_id);
  const used = last_used_at ? html`Used <${Ago} at=${last_used_at} />` : "Never used";
  return html`
    <li class="item">
      <span class="grow">
        <strong><${PeerText} text=${label} /></strong>
        <span class="hint">${used}${only && ` · only ${atHandle(only.handle)}`}</span>
        ${connector.oauth && html`<${Badge}>Connected by OAuth<//>`}
        ${connector.attest_typed_by_owner && html`<${Badge} tone="warn">Can approve anything as you<//>`}
      </span>
      <${Button} small kind="danger" onClick=${() => revoke(connector)}>Revoke<//>
    </li>
  `;
}

/** @param {{ tokens: Connector[] }} data */
function rows({ tokens }) {
  const live = tokens.filter(({ status }) => status === "active");
  if (live.length === 0) {
    return html`<${Empty} title="No assistant is connected"><p>Make a token to connect one.</p><//>`;
  }
  return html`
    <ul class="list">
      ${live.map((connector) => html`<${ConnectorRow} key=${connector.token_id} connector=${connector} />`)}
    </ul>
  `;
}

/** Using a token is not audited, so no event says when it was last used. */
const POLL_MS = 30_000;

export const ConnectorList = () =>
  html`<${Async} of=${useData("/v1/connector-tokens", { pollMs: POLL_MS })}>${rows}<//>`;
