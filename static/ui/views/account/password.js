import { api } from "../../lib/api.js";
import { html } from "../../lib/preact.js";
import { FormButton } from "../../parts/form-button.js";
import { Section } from "../../parts/page.js";
import { showRecoveryCodes } from "../../parts/secret.js";
import { PasswordField } from "../../parts/sign-in/fields.js";
import { PasswordForm } from "../../parts/sign-in/replace-password.js";

/** @param {import("../../parts/form.js").Values} values */
async function replaceCodes(values) {
  /** @type {{ recovery_codes: string[] }} */
  const { recovery_codes } = await api.post("/v1/me/recovery-codes", {
    password: values.raw("password"),
  });
  showRecoveryCodes(recovery_codes);
}

export const Password = () => html`
  <${Section} title="Password" intro="Replacing it ends your other logins, and gives new recovery codes.">
    <div class="card"><${PasswordForm} /></div>
  <//>
  <${Section} title="Recovery codes" intro="They are the only way back in if you forget your password.">
    <div>
      <${FormButton} label="Get new codes" title="New recovery codes" submit="Get codes" onSubmit=${replaceCodes}>
        <p>Any codes that you have now stop working.</p>
        <${PasswordField} />
      <//>
    </div>
  <//>
`;
