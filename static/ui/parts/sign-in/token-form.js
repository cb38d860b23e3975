import { request } from "../../lib/api.js";
import { hasCode } from "../../lib/errors.js";
import { html } from "../../lib/preact.js";
import { setToken } from "../../lib/token.js";
import { Field, Form } from "../form.js";

/** @import { Values } from "../form.js" */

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
