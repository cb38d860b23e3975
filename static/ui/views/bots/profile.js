import { api } from "../../lib/api.js";
import { html, useState } from "../../lib/preact.js";
import { url } from "../../lib/url.js";
import { Field, Form } from "../../parts/form.js";
import { Section } from "../../parts/page.js";
import { toast } from "../../parts/toast.js";
import { LookPicker } from "./look.js";

/** @import { Look, OwnBot } from "../../lib/types.js" */

/** @param {{ bot: OwnBot }} props */
export function Profile({ bot }) {
  // Only what was touched is sent, so a look that an app chose survives a change of name.
  const [chosen, setChosen] = useState(/** @type {Look} */ ({}));

  /** @param {import("../../parts/form.js").Values} values */
  async function save(values) {
    await api.patch(url`/v1/bots/${bot.id}/profile`, {
      display_name: values.text("display_name"),
      description: values.text("description") || null,
      avatar: chosen.avatar,
      color: chosen.color,
    });
    toast("Profile saved");
  }

  /** @param {Look} change */
  const choose = (change) => setChosen((earlier) => ({ ...earlier, ...change }));

  return html`
    <${Section} title="Profile" intro="What friends and room-mates see.">
      <div class="card">
        <${Form} submit="Save profile" onSubmit=${save}>
          <${Field} label="Name" name="display_name" defaultValue=${bot.display_name} autocomplete="off" required />
          <${Field} as="textarea" label="Description" name="description" defaultValue=${bot.description ?? ""} maxlength="280" />
          <${LookPicker} bot=${{ ...bot, ...chosen }} onChange=${choose} />
        <//>
      </div>
    <//>
  `;
}
