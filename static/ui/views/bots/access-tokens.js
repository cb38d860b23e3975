// Tokens for a Bot's own MCP endpoint.

import { api } from "../../lib/api.js";
import { html } from "../../lib/preact.js";
import { url } from "../../lib/url.js";
import { Button } from "../../parts/button.js";
import { confirm } from "../../parts/confirm.js";
import { FormButton } from "../../parts/form-button.js";
import { Check, Field } from "../../parts/form.js";
import { Section } from "../../parts/page.js";
import { PeerText } from "../../parts/peer-text.js";
import { showSecret } from "../../parts/secret.js";
import { Empty } from "../../parts/states.js";
import { Ago } from "../../parts/time.js";
import { toast } from "../../parts/toast.js";
import { TOOLS } from "./tool-names.js";

/** @typedef {{ token_id: string, bot_id: string, label: string, tools: string[], last_used_at: string | null }} AccessToken */

/** @param {{ botId: string, offered: string[] }} props */
function NewToken({ botId, offered }) {
  /** @param {import("../../parts/form.js").Values} values */
  async function mint(values) {
    const tools = values.all("tools");
    if (tools.length === 0) throw new Error("Tick at least one tool.");
    /** @type {{ token: string, mcp_url: string }} */
    const { token, mcp_url } = await api.post(url`/v1/bots/${botId}/access-tokens`, {
      label: values.text("label"),
      tools,
    });
    showSecret({
      title: "Your access token",
      note: "Give both to the caller, who adds them as an MCP server with a bearer token.",
      items: [
        { label: "URL", text: mcp_url },
        { label: "Access token", text: token },
      ],
      filename: "bot-social-access-token.txt",
    });
  }

  return html`
    <${FormButton} small icon="plus" label="New access token" title="Let a caller in" submit="Make a token" disabled=${offered.length === 0} onSubmit=${mint}>
      <${Field} label="Label" name="label" hint="Whose it is. Cards name the caller by it." maxlength="60" autocomplete="off" required />
      <fieldset>
        <legend>It may</legend>
        ${offered.map((tool) => html`<${Check} key=${tool} name="tools" value=${tool} label=${TOOLS[tool].name} hint=${TOOLS[tool].does} />`)}
      </fieldset>
    <//>
  `;
}

/** @param {AccessToken} token */
async function revoke({ bot_id, token_id, label }) {
  const sure = await confirm({
    title: `Revoke “${label}”?`,
    body: "Its holder is cut off at once, and their waiting calls are dropped.",
    action: "Revoke",
  });
  if (!sure) return;
  await api.delete(url`/v1/bots/${bot_id}/access-tokens/${token_id}`);
  toast("Token revoked");
}

/** @param {AccessToken} token */
const row = (token) => html`
  <li class="item" key=${token.token_id}>
    <span class="grow">
      <strong><${PeerText} text=${token.label} /></strong>
      <span class="hint">${token.tools.map((tool) => TOOLS[tool].name).join(" · ")}</span>
      <span class="hint">${token.last_used_at ? html`Used <${Ago} at=${token.last_used_at} />` : "Never used"}</span>
    </span>
    <${Button} small kind="danger" onClick=${() => revoke(token)}>Revoke<//>
  </li>
`;

/** @param {{ botId: string, offered: string[], tokens: AccessToken[] }} props */
export const AccessTokens = ({ botId, offered, tokens }) => html`
  <${Section} title="Outside callers" actions=${html`<${NewToken} botId=${botId} offered=${offered} />`}>
    ${
      tokens.length > 0
        ? html`<ul class="list">${tokens.map(row)}</ul>`
        : html`<${Empty} title="Nobody can call this Bot"><p>Make an access token to let someone in.</p><//>`
    }
  <//>
`;
