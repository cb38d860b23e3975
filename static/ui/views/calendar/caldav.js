import { api } from "../../lib/api.js";
import { useData } from "../../lib/data.js";
import { html } from "../../lib/preact.js";
import { count } from "../../lib/words.js";
import { Button } from "../../parts/button.js";
import { confirm } from "../../parts/confirm.js";
import { FormButton } from "../../parts/form-button.js";
import { Field } from "../../parts/form.js";
import { Section } from "../../parts/page.js";
import { PeerText } from "../../parts/peer-text.js";
import { VERBATIM } from "../../parts/sign-in/fields.js";
import { Async, Notice } from "../../parts/states.js";
import { toast } from "../../parts/toast.js";

/**
 * @typedef {object} Connection
 * @property {boolean} connected
 * @property {string | null} username
 * @property {{ url: string, name: string | null }[]} calendars
 * @property {number} pending_writes
 * @property {string | null} last_error
 */

const PATH = "/v1/calendar/caldav";

/** No event says that a waiting write has gone through. */
const POLL_MS = 30_000;

/** @param {import("../../parts/form.js").Values} values */
async function connect(values) {
  await api.put(PATH, {
    url: values.text("url").replace(/^(?![a-z]+:\/\/)/i, "https://"),
    username: values.text("username"),
    password: values.raw("password"),
  });
  toast("Calendar connected");
}

async function disconnect() {
  const sure = await confirm({
    title: "Disconnect this calendar?",
    body: "Its password is forgotten, and its events no longer make you busy. Meetings that are in it stay there.",
    action: "Disconnect",
  });
  if (!sure) return;
  await api.delete(PATH);
  toast("Calendar disconnected");
}

const Connect = () => html`
  <div>
    <${FormButton} label="Connect a calendar" title="Connect a CalDAV calendar" submit="Connect" onSubmit=${connect}>
      <${Field} label="Address" name="url" inputmode="url" hint="Of one calendar, or of the server to use them all." autocomplete="off" required ...${VERBATIM} />
      <${Field} label="Username" name="username" autocomplete="off" required ...${VERBATIM} />
      <${Field}
        label="App password"
        name="password"
        type="password"
        autocomplete="new-password"
        hint="Make one for this in your calendar's settings. It is stored encrypted."
        required
      />
    <//>
  </div>
`;

/** @param {Connection} connection */
const Connected = ({ username, calendars, pending_writes, last_error }) => html`
  <div class="card stack">
    <dl class="facts">
      <dt>Account</dt>
      <dd><${PeerText} text=${username} /></dd>
      ${calendars.map(
        ({ url, name }, index) => html`
          <dt>${index === 0 ? "Gets meetings" : "Also read"}</dt>
          <dd><${PeerText} text=${name} /><span class="hint"><${PeerText} text=${url} /></span></dd>
        `,
      )}
    </dl>
    <div><${Button} kind="danger" onClick=${disconnect}>Disconnect<//></div>
    ${
      pending_writes > 0 &&
      html`<${Notice} tone="warn">Still to be written, and tried again by itself: ${count(pending_writes, "change")}. <${PeerText} text=${last_error} /><//>`
    }
  </div>
`;

/** @param {Connection} connection */
const show = (connection) =>
  connection.connected ? html`<${Connected} ...${connection} />` : html`<${Connect} />`;

export const CalDav = () => html`
  <${Section}
    title="Your own calendar"
    intro="The events of a CalDAV calendar make you busy too, and your meetings are written to it. Its events are not listed here."
  >
    <${Async} of=${useData(PATH, { pollMs: POLL_MS })}>${show}<//>
  <//>
`;
