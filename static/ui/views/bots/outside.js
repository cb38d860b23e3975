// A Bot's own MCP endpoint: what it offers there, and to whom.

import { api } from "../../lib/api.js";
import { useData } from "../../lib/data.js";
import { html } from "../../lib/preact.js";
import { url } from "../../lib/url.js";
import { Field, Form } from "../../parts/form.js";
import { Section } from "../../parts/page.js";
import { Async } from "../../parts/states.js";
import { toast } from "../../parts/toast.js";
import { AccessTokens } from "./access-tokens.js";
import { TOOLS } from "./tool-names.js";

/** @typedef {{ offered: string[], sensitive: string[] }} Toolset */

const MODES = { off: "Not offered", sensitive: "Ask me each time", free: "Runs without asking" };

/** @param {{ botId: string, tools: Toolset }} props */
function Tools({ botId, tools: { offered, sensitive } }) {
  const all = Object.keys(TOOLS);

  /** @param {import("../../parts/form.js").Values} values */
  async function save(values) {
    await api.put(url`/v1/bots/${botId}/tools`, {
      offered: all.filter((tool) => values.text(tool) !== "off"),
      sensitive: all.filter((tool) => values.text(tool) !== "free"),
    });
    toast("Tools saved");
  }

  /** @param {string} tool */
  function field(tool) {
    const now = !offered.includes(tool) ? "off" : sensitive.includes(tool) ? "sensitive" : "free";
    return html`
      <${Field} as="select" name=${tool} label=${TOOLS[tool].name} hint=${TOOLS[tool].does}>
        ${Object.entries(MODES).map(([mode, text]) => html`<option value=${mode} defaultSelected=${mode === now}>${text}</option>`)}
      <//>
    `;
  }

  return html`
    <${Section} title="Tools" intro="What someone outside can ask of this Bot over MCP, with an access token that you made.">
      <div class="card">
        <${Form} submit="Save tools" onSubmit=${save}><div class="columns">${all.map(field)}</div><//>
      </div>
    <//>
  `;
}

/** @param {{ bot: import("../../lib/types.js").OwnBot }} props */
export function OutsideCallers({ bot: { id } }) {
  /** @param {{ tools: Toolset, tokens: import("./access-tokens.js").AccessToken[] }} data */
  const show = ({ tools, tokens }) => html`
    <${Tools} botId=${id} tools=${tools} />
    <${AccessTokens} botId=${id} offered=${tools.offered} tokens=${tokens} />
  `;
  return html`<${Async} of=${useData(url`/v1/bots/${id}/access-tokens`)}>${show}<//>`;
}
