// Who asks, and for what.

import { html } from "../ui/lib/preact.js";
import { useAccount } from "../ui/lib/session.js";
import { Badge } from "../ui/parts/badge.js";
import { PeerText } from "../ui/parts/peer-text.js";
import { Notice } from "../ui/parts/states.js";

/**
 * @typedef {object} Preview
 * @property {string | null} client_name the client's own word
 * @property {string | null} client_host where its metadata document is, if it has one
 * @property {string} redirect_host
 * @property {boolean} is_local whether the answer goes to a program on the person's own device
 * @property {string} deny_url
 */

/** @param {{ name: string | null }} props */
function Name({ name }) {
  if (!name) return "It gave no name";
  return html`
    <strong><${PeerText} block text=${name} /></strong>
    <${Badge} tone="warn">Not verified<//>
    <span class="hint">Any program can use any name.</span>
  `;
}

/** @param {Preview} preview */
export const Asker = ({ client_name, client_host, redirect_host, is_local }) => html`
  <div class="card stack">
    <dl class="facts">
      <dt>Calls itself</dt>
      <dd><${Name} name=${client_name} /></dd>
      ${client_host && html`<dt>Published by</dt><dd><strong>${client_host}</strong></dd>`}
      <dt>Sends you to</dt>
      <dd><strong>${redirect_host}</strong></dd>
    </dl>
    <${Notice} tone="warn">
      ${is_local ? "Access goes to a program on this device, and this server cannot tell which." : "Access goes to whoever runs that site. Check that it is your assistant's."}
    <//>
  </div>
`;

/** Those of a plain connector. */
export function Powers() {
  const decidesInChat = useAccount().decisions === "chat";
  return html`
    <dl class="facts">
      <dt>It can</dt>
      <dd class="stack tight">
        <p>Read this Bot's chats and rooms, see your busy times, and draft lines and meetings.</p>
        ${decidesInChat && html`<p>Manage its friends, profile and webhook, turn on auto-approve, and approve what the screen finds nothing in. It is told to ask you before it approves.</p>`}
      <p>Stop this Bot, erase its key, and revoke its other assistants.</p>
      </dd>
      <dt>It cannot</dt>
      <dd class="stack tight">
        <p>${decidesInChat ? "Approve a flagged line, a file or an edit." : "Approve anything."}</p>
        <p>Act as another Bot, read your memories, or change your account's settings.</p>
      </dd>
    </dl>
    <p class="hint">You can revoke it at any time, under Account in the console.</p>
  `;
}
