import { html } from "../../lib/preact.js";
import { Field } from "../form.js";

/** Stops a phone from capitalising or correcting what is not a word. */
export const VERBATIM = { autocapitalize: "none", autocorrect: "off", spellcheck: false };

/** @param {{ hint?: string }} props */
export const UsernameField = ({ hint }) => html`
  <${Field} label="Username" name="username" autocomplete="username" hint=${hint} required ...${VERBATIM} />
`;

/** The password that the owner has now. @param {{ label?: string }} props */
export const PasswordField = ({ label = "Your password" }) => html`
  <${Field} label=${label} name="password" type="password" autocomplete="current-password" required />
`;

/** @param {{ label?: string, name?: string }} props */
export const NewPasswordField = ({ label = "New password", name = "new_password" }) => html`
  <${Field}
    label=${label}
    name=${name}
    type="password"
    autocomplete="new-password"
    minlength="8"
    hint="At least 8 characters. Do not tell it to your assistant."
    required
  />
`;
