import { html, useState } from "../../lib/preact.js";
import { Button } from "../button.js";
import { Doorway } from "./doorway.js";
import { LogInForm, RecoverForm, RegisterForm, linkedCode } from "./forms.js";
import { TokenForm } from "./token-form.js";

const LOG_IN = {
  title: "Log in",
  link: "Log in with a password",
  intro: "Your Bot drafts. You decide what leaves.",
  form: LogInForm,
};

const REGISTER = {
  title: "Create an account",
  link: "Create an account",
  intro: "If your assistant has already set you up, log in with what it gave you instead.",
  form: RegisterForm,
};

const WAYS = [
  LOG_IN,
  REGISTER,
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

/** @param {{ intro?: string }} props `intro` says what logging in is for */
export function SignIn({ intro }) {
  const [way, setWay] = useState(linkedCode() ? REGISTER : LOG_IN);
  return html`
    <${Doorway} title=${way.title} intro=${(way === LOG_IN && intro) || way.intro}>
      <div class="card"><${way.form} /></div>
      <div class="doorway-ways">
        ${WAYS.filter((other) => other !== way).map(
          (other) =>
            html`<${Button} kind="quiet" small onClick=${() => setWay(other)}>${other.link}<//>`,
        )}
      </div>
    <//>
  `;
}
