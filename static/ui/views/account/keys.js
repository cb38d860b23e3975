// The account's key for babot/1.

import { api } from "../../lib/api.js";
import { useData } from "../../lib/data.js";
import { html } from "../../lib/preact.js";
import { formatDateTime } from "../../lib/time.js";
import { Badge } from "../../parts/badge.js";
import { Button } from "../../parts/button.js";
import { confirm } from "../../parts/confirm.js";
import { Copyable } from "../../parts/copy.js";
import { Section } from "../../parts/page.js";
import { Async } from "../../parts/states.js";
import { toast } from "../../parts/toast.js";

/** @typedef {{ epoch: number, public_key: string, custody: string, created_at: string, attestation: object | null }} Epoch */

async function rotate() {
  const sure = await confirm({
    title: "Rotate the signing key?",
    body: "The old key vouches for the new one, so your friends need do nothing.",
    action: "Rotate",
    danger: false,
  });
  if (!sure) return;
  await api.post("/v1/pip/keys/rotate", {});
  toast("Key rotated");
}

const OnServer = () => html`
  <div class="row between">
    <p><strong>The server holds your key.</strong><span class="hint">It gets a new one every 90 days.</span></p>
    <${Button} onClick=${rotate}>Rotate now<//>
  </div>
  <p>To hold it yourself, log in with botctl on your own device and run this. The server then erases its keys for good, and this console can no longer send requests or answers.</p>
  <${Copyable} label="Move it to a device" text="botctl pip take-key" />
`;

const OnDevice = () => html`
  <p><strong>Your device holds your key.</strong></p>
  <p>Requests and answers are signed there with botctl, and the key is rotated there. If the device is lost, run this on another. It takes your password and a recovery code, and your friends are told.</p>
  <${Copyable} label="Replace a lost device" text="botctl pip take-key --lost" />
`;

/** @param {Epoch} key @param {number} index the current key is first */
const row = ({ epoch, public_key, custody, created_at, attestation }, index) => html`
  <li class="item" key=${epoch}>
    <span class="grow">
      <strong>Epoch ${epoch}</strong>
      <span class="hint">${custody === "device" ? "On a device" : "On the server"}, from ${formatDateTime(created_at)}</span>
      <code class="hint">${public_key}</code>
      ${epoch > 1 && !attestation && html`<${Badge} tone="warn">Replaced a lost key<//>`}
    </span>
    ${index === 0 && html`<${Badge} tone="ok">Current<//>`}
  </li>
`;

/** @param {{ custody: string, history: Epoch[] }} keys */
const show = ({ custody, history }) => html`
  <div class="card stack"><${custody === "device" ? OnDevice : OnServer} /></div>
  <ul class="list">${history.toReversed().map(row)}</ul>
`;

export const SigningKey = () => html`
  <${Section} title="Signing key" intro="It signs each request and answer that your Bots send to a friend.">
    <${Async} of=${useData("/v1/pip/keys")}>${show}<//>
  <//>
`;
