// The ways in by password. Each ends by setting the token.

import { api } from "../../lib/api.js";
import { hasCode } from "../../lib/errors.js";
import { html, useState } from "../../lib/preact.js";
import { place } from "../../lib/router.js";
import { browserZone } from "../../lib/time.js";
import { setToken } from "../../lib/token.js";
import { Field, Form } from "../form.js";
import { NewPasswordField, PasswordField, UsernameField, VERBATIM } from "./fields.js";

/** @import { Values } from "../form.js" */

/** @param {string} path @param {object} body @param {string} [ifWrong] said of wrong credentials */
async function enter(path, body, ifWrong) {
  try {
    /** @type {{ owner_token: string }} */
    const { owner_token } = await api.post(path, body);
    setToken(owner_token);
  } catch (error) {
    throw hasCode(error, "invalid_credentials") ? new Error(ifWrong, { cause: error }) : error;
  }
}

export function LogInForm() {
  /** @param {Values} values */
  const submit = (values) =>
    enter(
      "/v1/auth/login",
      { username: values.text("username"), password: values.raw("password") },
      "That username and password do not match.",
    );

  return html`
    <${Form} submit="Log in" onSubmit=${submit}>
      <${UsernameField} />
      <${PasswordField} label="Password" />
    <//>
  `;
}

/** The operator's sign-up code, if the address holds one. */
export const linkedCode = () =>
  place.get().query.get("code") ?? new URLSearchParams(location.search).get("code");

export function RegisterForm() {
  const [needsCode, setNeedsCode] = useState(Boolean(linkedCode()));

  /** @param {Values} values */
  async function submit(values) {
    try {
      await enter("/v1/owners", {
        username: values.text("username"),
        password: values.raw("password"),
        display_name: values.text("display_name") || undefined,
        timezone: browserZone,
        signup_code: values.text("signup_code") || undefined,
      });
    } catch (error) {
      if (hasCode(error, "signup_code_required")) setNeedsCode(true);
      throw error;
    }
  }

  return html`
    <${Form} submit="Create account" onSubmit=${submit}>
      <${Field} label="Your name" name="display_name" autocomplete="name" hint="Friends see this." />
      <${UsernameField} hint="2 to 32 letters, digits, dots, dashes or underscores." />
      <${NewPasswordField} label="Password" name="password" />
      ${
        needsCode &&
        html`<${Field} label="Sign-up code" name="signup_code" defaultValue=${linkedCode()} required ...${VERBATIM} />`
      }
    <//>
  `;
}

export function RecoverForm() {
  /** @param {Values} values */
  const submit = (values) =>
    enter(
      "/v1/auth/recover",
      {
        username: values.text("username"),
        recovery_code: values.text("recovery_code"),
        new_password: values.raw("new_password"),
      },
      "That username and recovery code do not match. Each code works only once.",
    );

  return html`
    <${Form} submit="Set password and log in" onSubmit=${submit}>
      <${UsernameField} />
      <${Field} label="Recovery code" name="recovery_code" autocomplete="off" required ...${VERBATIM} />
      <${NewPasswordField} />
    <//>
  `;
}
