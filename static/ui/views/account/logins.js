import { api } from "../../lib/api.js";
import { useData } from "../../lib/data.js";
import { html } from "../../lib/preact.js";
import { formatDateTime } from "../../lib/time.js";
import { url } from "../../lib/url.js";
import { Badge } from "../../parts/badge.js";
import { Button } from "../../parts/button.js";
import { confirm } from "../../parts/confirm.js";
import { Section } from "../../parts/page.js";
import { Async } from "../../parts/states.js";
import { Ago } from "../../parts/time.js";
import { toast } from "../../parts/toast.js";

/** @typedef {{ session_id: string, created_at: string, last_used_at: string | null, current: boolean }} Login */

/** @param {Login} login */
async function end({ session_id, created_at }) {
  const sure = await confirm({
    title: "End this login?",
    body: `Whoever logged in on ${formatDateTime(created_at)} is logged out. If that was not you, replace your password too.`,
    action: "End login",
  });
  if (!sure) return;
  await api.delete(url`/v1/me/sessions/${session_id}`);
  toast("Login ended");
}

/** @param {Login} login */
const row = (login) => html`
  <li class="item" key=${login.session_id}>
    <span class="grow">
      Since ${formatDateTime(login.created_at)}
      <span class="hint">Used <${Ago} at=${login.last_used_at ?? login.created_at} /></span>
    </span>
    ${
      login.current
        ? html`<${Badge} tone="accent">This browser<//>`
        : html`<${Button} small kind="danger" onClick=${() => end(login)}>End<//>`
    }
  </li>
`;

/** @param {{ sessions: Login[] }} data */
const rows = ({ sessions }) => html`<ul class="list">${sessions.map(row)}</ul>`;

export const Logins = () => html`
  <${Section} title="Logins" intro="Each can approve anything. One that is not used for 30 days ends.">
    <${Async} of=${useData("/v1/me/sessions")}>${rows}<//>
  <//>
`;
