// The ways in. Each ends by setting the token.

import { api, request } from "../../lib/api.js";
import { hasCode } from "../../lib/errors.js";
import { html, useState } from "../../lib/preact.js";
import { place } from "../../lib/router.js";
import { browserZone } from "../../lib/time.js";
import { setToken } from "../../lib/token.js";
import { Field, Form } from "../form.js";
import { NewPasswordField, UsernameField, VERBATIM } from "./fields.js";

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

/** @param {{ username: string, password: string }} credentials */
export const logIn = (credentials) =>
  enter("/v1/auth/login", credentials, "That username and password do not match.");

export function LogInForm() {
  /** @param {Values} values */
  const submit = (values) =>
    logIn({ username: values.text("username"), password: values.raw("password") });

  return html`
    <${Form} submit="Log in" onSubmit=${submit}>
      <${UsernameField} />
      <${Field} label="Password" name="password" type="password" autocomplete="current-password" required />
    <//>
  `;
}

/** @typedef {{ username: string, password: string, display_name?: string, timezone: string, signup_code?: string }} NewAccount */

/** @param {NewAccount} account */
const createOwner = (account) => enter("/v1/owners", account);

/** @param {{ register?: (account: NewAccount) => Promise<unknown> }} props */
export function RegisterForm({ register = createOwner }) {
  const linkedCode =
    place.get().query.get("code") ?? new URLSearchParams(location.search).get("code");
  const [needsCode, setNeedsCode] = useState(Boolean(linkedCode));

  /** @param {Values} values */
  async function submit(values) {
    try {
      await register({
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
        html`<${Field} label="Sign-up code" name="signup_code" defaultValue=${linkedCode} required ...${VERBATIM} />`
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

/** Only a login may list sessions, so the refusal says what else the token is. @param {string} bearer */
async function requireLogin(bearer) {
  if (bearer.startsWith("btk_")) {
    throw new Error("That is a Bot's token. A Bot may not approve its own drafts; use your login.");
  }
  try {
    await request("GET", "/v1/me/sessions", { bearer });
  } catch (error) {
    if (hasCode(error, "unauthorized")) {
      throw new Error("That token is not valid. It may have lapsed or been revoked.", {
        cause: error,
      });
    }
    if (hasCode(error, "connector_token_rest_forbidden", "forbidden", "owner_only")) {
      throw new Error("That is a connector token, which is for an assistant. Use your login.", {
        cause: error,
      });
    }
    throw error;
  }
}

export function TokenForm() {
  /** @param {Values} values */
  async function submit(values) {
    const bearer = /[ob]tk_[\w-]+/.exec(values.text("token"))?.[0];
    if (!bearer) throw new Error("That is not a token. A login token starts with otk_.");
    await requireLogin(bearer);
    setToken(bearer);
  }

  return html`
    <${Form} submit="Log in" onSubmit=${submit}>
      <${Field} label="Login token" name="token" type="password" autocomplete="off" required />
    <//>
  `;
}
