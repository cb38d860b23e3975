import { api } from "../../lib/api.js";
import { hasCode } from "../../lib/errors.js";
import { html } from "../../lib/preact.js";
import { logOut, useAccount } from "../../lib/session.js";
import { Button } from "../button.js";
import { Form } from "../form.js";
import { showRecoveryCodes } from "../secret.js";
import { Doorway } from "./doorway.js";
import { NewPasswordField, PasswordField } from "./fields.js";

/** @param {import("../form.js").Values} values */
async function replacePassword(values) {
  try {
    /** @type {{ recovery_codes: string[] }} */
    const { recovery_codes } = await api.post("/v1/me/password", {
      current_password: values.raw("password"),
      new_password: values.raw("new_password"),
    });
    showRecoveryCodes(recovery_codes);
  } catch (error) {
    if (!hasCode(error, "invalid_credentials")) throw error;
    throw new Error("That is not your current password.", { cause: error });
  }
}

/** Replaces the password, and shows the new recovery codes. */
export function PasswordForm() {
  const { username } = useAccount();
  // The hidden username tells a password manager which entry to update.
  return html`
    <${Form} submit="Replace password" reset onSubmit=${replacePassword}>
      <input hidden readonly autocomplete="username" defaultValue=${username} />
      <${PasswordField} label="Current password" />
      <${NewPasswordField} />
    <//>
  `;
}

export const ReplacePassword = () => html`
  <${Doorway}
    title="Choose your own password"
    intro="Your assistant has seen the current one, and could use it to approve its own drafts. Replacing it ends every other login."
  >
    <div class="card"><${PasswordForm} /></div>
    <div class="doorway-ways"><${Button} kind="quiet" small onClick=${logOut}>Log out<//></div>
  <//>
`;
