import { api, request } from "../../lib/api.js";
import { useData } from "../../lib/data.js";
import { html } from "../../lib/preact.js";
import { url } from "../../lib/url.js";
import { count } from "../../lib/words.js";
import { Button } from "../../parts/button.js";
import { confirm } from "../../parts/confirm.js";
import { Section } from "../../parts/page.js";
import { PeerText } from "../../parts/peer-text.js";
import { showSecret } from "../../parts/secret.js";
import { Async, Empty } from "../../parts/states.js";
import { toast } from "../../parts/toast.js";
import { SetPush } from "./push-form.js";
import { POLL_MS, PushLog } from "./push-log.js";

/** @typedef {{ configured: boolean, url: string | null, headers: { name: string, value: string }[], queued_events: number }} Webhook */

/** The server answers a test after its last attempt: four of 10 seconds, and 42 between them. */
const TEST_MS = 100_000;

/** @param {string} path */
async function test(path) {
  /** @type {import("./push-log.js").Delivery} */
  const { status, error } = await request("POST", `${path}/test`, { timeoutMs: TEST_MS });
  if (status !== "delivered") throw new Error(`The test did not arrive: ${error ?? status}.`);
  toast("The test arrived");
}

/** @param {string} path */
async function replaceSecret(path) {
  const sure = await confirm({
    title: "Replace the signing secret?",
    body: "Every push from now on is signed with the new one. A receiver that checks the old one will refuse them.",
    action: "Replace",
  });
  if (!sure) return;
  /** @type {{ webhook_secret: string }} */
  const { webhook_secret } = await api.post(`${path}/secret`);
  showSecret({
    title: "New signing secret",
    note: "With it, the receiver can check that a push came from this server.",
    items: [{ label: "Push secret", text: webhook_secret }],
    filename: "bot-social-push-secret.txt",
  });
}

/** @param {string} path */
async function clear(path) {
  const sure = await confirm({
    title: "Turn push off?",
    body: "The address and its headers are forgotten. News still waits in the Bot's inbox.",
    action: "Turn off",
  });
  if (!sure) return;
  await api.delete(path);
  toast("Push is off");
}

/** @param {{ path: string, webhook: Webhook }} props */
const Target = ({ path, webhook }) => html`
  <div class="card stack">
    <dl class="facts">
      <dt>Address</dt>
      <dd><${PeerText} text=${webhook.url} /></dd>
      ${webhook.headers.map(({ name, value }) => html`<dt>Header</dt><dd><${PeerText} text="${name}: ${value}" /></dd>`)}
      <dt>Waiting</dt>
      <dd>${count(webhook.queued_events, "event")}</dd>
    </dl>
    <div class="row">
      <${Button} onClick=${() => test(path)}>Send a test<//>
      <${Button} onClick=${() => replaceSecret(path)}>New secret<//>
      <${Button} kind="danger" onClick=${() => clear(path)}>Turn off<//>
    </div>
  </div>
`;

const OFF = html`
  <${Empty} title="Push is off"><p>Set an address, and the Bot need not keep asking for news.</p><//>
`;

/** @param {{ bot: import("../../lib/types.js").OwnBot }} props */
export function Push({ bot }) {
  const path = url`/v1/bots/${bot.id}/webhook`;
  const { configured } = bot.webhook;
  /** @type {import("../../lib/data.js").Loaded<Webhook>} */
  const loaded = useData(path, { pollMs: configured ? POLL_MS : undefined });

  /** @param {Webhook} webhook */
  const show = (webhook) =>
    webhook.configured ? html`<${Target} path=${path} webhook=${webhook} />` : OFF;

  return html`
    <${Section}
      title="Push"
      intro="Wakes the Bot when it has news. A push holds nothing that a friend wrote."
      actions=${html`<${SetPush} path=${path} configured=${configured} />`}
    >
      <${Async} of=${loaded}>${show}<//>
      <${PushLog} path=${path} />
    <//>
  `;
}
