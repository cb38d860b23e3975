// The settings of /v1/me. Each form sends only its own.

import { api } from "../../lib/api.js";
import { html, useMemo } from "../../lib/preact.js";
import { useAccount, useBots } from "../../lib/session.js";
import { browserZone } from "../../lib/time.js";
import { BotOptions } from "../../parts/bot-select.js";
import { Check, Field, Form } from "../../parts/form.js";
import { Section } from "../../parts/page.js";
import { VERBATIM } from "../../parts/sign-in/fields.js";
import { toast } from "../../parts/toast.js";

/** @import { Children } from "../../lib/preact.js" */
/** @import { Values } from "../../parts/form.js" */

/** @param {{ title: string, intro?: string, read: (values: Values) => object, children: Children }} props */
function Settings({ title, intro, read, children }) {
  /** @param {Values} values */
  async function save(values) {
    await api.patch("/v1/me", read(values));
    toast("Saved");
  }

  return html`
    <${Section} title=${title} intro=${intro}>
      <div class="card"><${Form} submit="Save" onSubmit=${save}>${children}<//></div>
    <//>
  `;
}

/** A browser's list leaves out UTC, and has only one name for each zone. @param {string} chosen */
const zoneOptions = (chosen) =>
  [...new Set([chosen, "UTC", ...Intl.supportedValuesOf("timeZone")])]
    .sort()
    .map(
      (zone) =>
        html`<option key=${zone} value=${zone} defaultSelected=${zone === chosen}>${zone.replaceAll("_", " ")}</option>`,
    );

export function Profile() {
  const { display_name, timezone } = useAccount();
  const zones = useMemo(() => zoneOptions(timezone), [timezone]);
  /** @param {Values} values */
  const read = (values) => ({
    display_name: values.text("display_name"),
    timezone: values.text("timezone"),
  });

  return html`
    <${Settings} title="Profile" read=${read}>
      <div class="columns">
        <${Field} label="Your name" name="display_name" defaultValue=${display_name} hint="Friends see this." autocomplete="name" required />
        <${Field} as="select" label="Time zone" name="timezone" hint="This device is on ${browserZone}.">${zones}<//>
      </div>
    <//>
  `;
}

export function Approving() {
  const { decisions, auto_approve_face_rooms, auto_share_availability } = useAccount();
  /** @param {Values} values */
  const read = (values) => ({
    decisions: values.text("decisions"),
    auto_approve_face_rooms: values.checked("rooms"),
    auto_share_availability: values.checked("availability"),
  });

  return html`
    <${Settings} title="Approving" read=${read}>
      <fieldset>
        <legend>Where you decide</legend>
        <${Check}
          type="radio"
          name="decisions"
          value="chat"
          defaultChecked=${decisions === "chat"}
          label="Here, or in chat with your assistant"
          hint="It passes on your word with a code. Flagged lines, files and edits still come here."
        />
        <${Check}
          type="radio"
          name="decisions"
          value="console"
          defaultChecked=${decisions === "console"}
          label="Only here"
          hint="Safer: your assistant can draft, reject and stop, but never approve or grant. An app with real buttons, such as FlyBot, still can."
        />
      </fieldset>
      <fieldset>
        <legend>Rooms</legend>
        <${Check}
          name="rooms"
          defaultChecked=${auto_approve_face_rooms}
          label="Auto-approve lines in rooms"
          hint="Your Bots write in every room without asking you. Flagged lines still wait."
        />
      </fieldset>
      <fieldset>
        <legend>Requests</legend>
        <${Check}
          name="availability"
          defaultChecked=${auto_share_availability}
          label="Auto-share my free times"
          hint="A friend who asks gets them at once: 9:00 to 18:00 of the next 14 days, with no entries. It needs your key to be on the server."
        />
      </fieldset>
    <//>
  `;
}

/** @param {Values} values */
function readReminders(values) {
  const [start, end] = [values.text("quiet_start"), values.text("quiet_end")];
  if (!start !== !end) throw new Error("Give both ends of the quiet hours, or neither.");
  return {
    notify_bot_id: values.text("bot") || null,
    quiet_start: start || null,
    quiet_end: end || null,
  };
}

export function Reminders() {
  const { notify_bot_id, quiet_start, quiet_end } = useAccount();
  return html`
    <${Settings}
      title="Reminders"
      intro="A Bot can be told of each new card, so that your assistant can tell you. After quiet hours it gets one digest."
      read=${readReminders}
    >
      <${Field} as="select" label="Bot to tell" name="bot">
        <option value="">None</option>
        <${BotOptions} bots=${useBots()} chosen=${notify_bot_id} />
      <//>
      <div class="columns">
        <${Field} label="Quiet from" name="quiet_start" type="time" defaultValue=${quiet_start ?? ""} />
        <${Field} label="Quiet until" name="quiet_end" type="time" defaultValue=${quiet_end ?? ""} />
      </div>
    <//>
  `;
}

/** @param {Values} values */
const readTerms = (values) => ({ sensitive_terms: values.text("terms").match(/\S(.*\S)?/g) ?? [] });

export const SensitiveTerms = () => html`
  <${Settings}
    title="Sensitive terms"
    intro="A line that holds one of these always waits for you here. Your assistant cannot read the list."
    read=${readTerms}
  >
    <${Field}
      as="textarea"
      label="Terms"
      name="terms"
      defaultValue=${useAccount().sensitive_terms.join("\n")}
      hint="One on each line, such as your street or a project's name. Case and spacing do not matter."
      ...${VERBATIM}
    />
  <//>
`;
