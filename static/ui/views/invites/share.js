import { html } from "../../lib/preact.js";
import { formatDateTime } from "../../lib/time.js";
import { Button } from "../../parts/button.js";
import { Copyable } from "../../parts/copy.js";
import { Dialog } from "../../parts/dialog.js";
import { QrCode } from "../../parts/qr-code.js";

/** @param {{ invite: import("./types.js").Invite, onClose: () => void }} props */
export const ShareDialog = ({ invite, onClose }) => html`
  <${Dialog} title="Share your invite" onClose=${onClose}>
    <p class="muted">Send the link, or let your friend scan the code. It works until ${formatDateTime(invite.expires_at)}.</p>
    <${QrCode} link=${invite.url} />
    <${Copyable} label="Invite link" text=${invite.url} />
    <div class="actions row"><${Button} kind="primary" onClick=${onClose}>Done<//></div>
  <//>
`;
