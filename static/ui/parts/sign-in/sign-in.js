import { html, useState } from "../../lib/preact.js";
import { Button } from "../button.js";
import { Doorway } from "./doorway.js";
import { LogInForm, RecoverForm, RegisterForm, TokenForm } from "./forms.js";

/**
 * @typedef {object} SignInProps
 * @property {string} [intro] says what logging in is for
 * @property {(account: import("./forms.js").NewAccount) => Promise<unknown>} [register] another way to open an account, which must end in `logIn`
 */

const LOG_IN = {
  title: "Log in",
  link: "Log in with a password",
  intro: "Your Bot drafts. You decide what leaves.",
  form: LogInForm,
};

const WAYS = [
  LOG_IN,
  {
    title: "Create an account",
    link: "Create an account",
    intro: "If your assistant has already set you up, log in with what it gave you instead.",
    form: RegisterForm,
  },
  {
    title: "Recover your account",
    link: "Forgot your password?",
    intro: "Use one of the recovery codes that you saved.",
    form: RecoverForm,
  },
  {
    title: "Log in with a token",
    link: "Use a token",
    intro: "Paste the token of one of your own logins.",
    form: TokenForm,
  },
];

/** @param {SignInProps} props */
export function SignIn({ intro, register }) {
  const [way, setWay] = useState(WAYS[0]);
  return html`
    <${Doorway} title=${way.title} intro=${(way === LOG_IN && intro) || way.intro}>
      <div class="card"><${way.form} register=${register} /></div>
      <div class="doorway-ways">
        ${WAYS.filter((other) => other !== way).map(
          (other) =>
            html`<${Button} kind="quiet" small onClick=${() => setWay(other)}>${other.link}<//>`,
        )}
      </div>
    <//>
  `;
}
