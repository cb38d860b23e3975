// What /connect shares with the OAuth consent page.

import { html } from "../ui/lib/preact.js";
import { logOut } from "../ui/lib/session.js";
import { Button } from "../ui/parts/button.js";
import { Form } from "../ui/parts/form.js";
import { Section } from "../ui/parts/page.js";
import { NameFields, registerBot } from "../ui/views/bots/register.js";

// Signing up and then adding a Bot does what onboarding does, without marking as provisional a
// password that no assistant has seen.
export const FirstBot = () => html`
  <${Section} title="First, name your Bot" intro="Friends will know your assistant by it.">
    <div class="card"><${Form} submit="Continue" onSubmit=${registerBot}><${NameFields} /><//></div>
  <//>
`;

export const WaysOut = () => html`
  <div class="doorway-ways">
    <a class="button quiet small" href="/ui">Open the console</a>
    <${Button} kind="quiet" small onClick=${logOut}>Log out<//>
  </div>
`;
