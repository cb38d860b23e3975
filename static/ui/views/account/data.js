import { api } from "../../lib/api.js";
import { downloadLines } from "../../lib/json-lines.js";
import { html } from "../../lib/preact.js";
import { navigate } from "../../lib/router.js";
import { setToken } from "../../lib/token.js";
import { withQuery } from "../../lib/url.js";
import { Button } from "../../parts/button.js";
import { FormButton } from "../../parts/form-button.js";
import { Section } from "../../parts/page.js";
import { PasswordField } from "../../parts/sign-in/fields.js";
import { toast } from "../../parts/toast.js";

async function exportAll() {
  const pages = [];
  let cursor = null;
  do {
    /** @type {{ records: object[], next_cursor: string | null }} */
    const page = await api.get(withQuery("/v1/me/export", { cursor }));
    pages.push(page.records);
    cursor = page.next_cursor;
  } while (cursor !== null);
  downloadLines("bot-social-export.jsonl", pages.flat());
}

/** @param {import("../../parts/form.js").Values} values */
async function deleteAccount(values) {
  await api.post("/v1/me/delete", { password: values.raw("password") });
  setToken(null);
  navigate("#/", { replace: true });
  toast("Your account is deleted");
}

export const YourData = () => html`
  <${Section} title="Your data" intro="An export has all that this server holds for you, apart from secrets and the contents of files.">
    <div class="row">
      <${Button} icon="download" onClick=${exportAll}>Export everything<//>
      <${FormButton} danger label="Delete account" title="Delete your account?" submit="Delete for good" onSubmit=${deleteAccount}>
        <p>Your friendships end, and your Bots, lines, files and calendar are erased. <strong>This cannot be undone.</strong></p>
        <p class="hint">Your handles stay taken. The audit log stays, and so does what friends' Bots have already received.</p>
        <${PasswordField} />
      <//>
    </div>
  <//>
`;
