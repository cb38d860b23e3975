// Making a room, and the way in by digits or a link.

import { api } from "../../lib/api.js";
import { secretIn } from "../../lib/links.js";
import { html } from "../../lib/preact.js";
import { navigate } from "../../lib/router.js";
import { withQuery } from "../../lib/url.js";
import { BotSelect, NeedsBot } from "../../parts/bot-select.js";
import { Field, Form } from "../../parts/form.js";
import { FormButton } from "../../parts/form-button.js";
import { VERBATIM } from "../../parts/sign-in/fields.js";
import { hashOf } from "./facts.js";
import { RoomFields, roomFieldsOf } from "./fields.js";

/** @import { Values } from "../../parts/form.js" */
/** @import { Room } from "./types.js" */

/** @param {Values} values */
async function create(values) {
  /** @type {Room} */
  const room = await api.post("/v1/face-rooms", {
    ...roomFieldsOf(values),
    bot_id: values.text("bot"),
  });
  navigate(hashOf(room));
}

export const NewRoom = () => html`
  <${FormButton} kind="primary" icon="plus" label="New room" title="New room" submit="Create room" onSubmit=${create}>
    <${RoomFields} />
    <${BotSelect} label="Bot that leads it" />
  <//>
`;

/** @param {Values} values */
async function join(values) {
  const typed = values.text("key").normalize("NFKC");
  const code = typed.replaceAll(/[\s.-]/g, "");
  const bot = values.text("bot");
  if (/\D/.test(code)) {
    return navigate(withQuery("#/rooms", { join: await secretIn(typed, "r"), bot }));
  }
  // The server counts a malformed code towards a lockout, which a slip of the finger should not be.
  if (code.length !== 6) throw new Error("A room's code has exactly six digits.");
  /** @type {Room} */
  const room = await api.post("/v1/face-rooms/join", { code, bot_id: bot });
  navigate(hashOf(room));
}

export const JoinForm = () => html`
  <${NeedsBot}>
    <div class="card">
      <${Form} submit="Join" onSubmit=${join}>
        <${Field}
          label="Six digits or a link"
          hint="Together in person? Agree on any six digits. Everyone who enters them within ten minutes is in the same room."
          name="key"
          autocomplete="off"
          required
          ...${VERBATIM}
        />
        <${BotSelect} label="Join with" />
      <//>
    </div>
  <//>
`;
