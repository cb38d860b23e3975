import { api } from "../../lib/api.js";
import { html } from "../../lib/preact.js";
import { formatDate, formatDateTime } from "../../lib/time.js";
import { url } from "../../lib/url.js";
import { Badge } from "../../parts/badge.js";
import { Button } from "../../parts/button.js";
import { confirm } from "../../parts/confirm.js";
import { FormButton } from "../../parts/form-button.js";
import { Field } from "../../parts/form.js";
import { Section } from "../../parts/page.js";
import { PeerText } from "../../parts/peer-text.js";
import { toast } from "../../parts/toast.js";
import { KeyFields, pastedKey } from "./public-key.js";

/** @import { OwnBot } from "../../lib/types.js" */
/** @typedef {OwnBot["keys"][number]} Key */

/** @param {Key} key */
const isLive = ({ status, expires_at }) =>
  status === "active" && (!expires_at || Date.parse(expires_at) > Date.now());

/** @param {OwnBot} bot @param {Key} key */
async function revoke(bot, { kid }) {
  const isLast = bot.keys.filter(isLive).length === 1;
  const sure = await confirm({
    title: `Revoke ${kid}?`,
    body: isLast
      ? "This is the Bot's last key. It can write nothing until you add another."
      : "Whatever signs with it is refused from now on. This cannot be undone.",
    action: "Revoke",
  });
  if (!sure) return;
  await api.delete(url`/v1/bots/${bot.id}/keys/${kid}`);
  toast("Key revoked");
}

/** @param {OwnBot} bot @param {Key} key */
function keyAction(bot, key) {
  if (!isLive(key)) return html`<${Badge}>${key.status === "revoked" ? "Revoked" : "Ended"}<//>`;
  if (key.in_custody) return html`<${Badge} tone="accent">Kept here<//>`;
  return html`<${Button} small kind="danger" onClick=${() => revoke(bot, key)}>Revoke<//>`;
}

/** @param {{ bot: OwnBot, entry: Key }} props */
function KeyRow({ bot, entry }) {
  const ends =
    isLive(entry) && entry.expires_at ? ` · ends ${formatDateTime(entry.expires_at)}` : "";
  return html`
    <li class="item">
      <span class="grow">
        <strong><${PeerText} text=${entry.kid} /></strong>
        <span class="hint">Added ${formatDate(entry.created_at)}${ends}</span>
        <code class="hint">${entry.public_key}</code>
      </span>
      ${keyAction(bot, entry)}
    </li>
  `;
}

/** @param {{ bot: OwnBot }} props */
export function Keys({ bot }) {
  /** @param {import("../../parts/form.js").Values} values */
  async function add(values) {
    const retire_others_in_days = values.number("days");
    await api.post(url`/v1/bots/${bot.id}/keys`, { ...pastedKey(values), retire_others_in_days });
    toast("Key added");
  }

  const adding = html`
    <${FormButton} small icon="plus" label="Add a key" title="Add a key" submit="Add key" onSubmit=${add}>
      <${KeyFields} kid="key_${bot.keys.length + 1}" />
      <${Field}
        label="Days until the other keys end"
        name="days"
        type="number"
        min="0"
        max="365"
        defaultValue="7"
        hint="0 ends them at once. A key that this server keeps is left alone."
        required
      />
    <//>
  `;

  return html`
    <${Section} title="Keys" intro="Every line is signed with one of these." actions=${adding}>
      <ul class="list">
        ${bot.keys.map((entry) => html`<${KeyRow} key=${entry.kid} bot=${bot} entry=${entry} />`)}
      </ul>
    <//>
  `;
}
