import { html } from "../../lib/preact.js";
import { logOut, useAccount } from "../../lib/session.js";
import { Button } from "../../parts/button.js";
import { FormButton } from "../../parts/form-button.js";
import { Page, Section } from "../../parts/page.js";
import { ConnectorFields, ConnectorList, mintConnector } from "./connectors.js";
import { YourData } from "./data.js";
import { SigningKey } from "./keys.js";
import { Logins } from "./logins.js";
import { Password } from "./password.js";
import { Approving, Profile, Reminders, SensitiveTerms } from "./settings.js";

const NewConnector = () => html`
  <${FormButton} small icon="plus" label="New token" title="Connect an assistant" submit="Make a token" onSubmit=${mintConnector}>
    <${ConnectorFields} />
  <//>
`;

export default function Account() {
  const { username } = useAccount();
  return html`
    <${Page}
      title="Account"
      intro="Logged in as ${username}"
      actions=${html`<${Button} icon="logOut" onClick=${logOut}>Log out<//>`}
    >
      <${Profile} />
      <${Approving} />
      <${Reminders} />
      <${SensitiveTerms} />
      <${Section}
        title="Connector tokens"
        intro="Each lets an assistant or an app into this account, until you revoke it."
        actions=${html`<${NewConnector} />`}
      >
        <${ConnectorList} />
      <//>
      <${SigningKey} />
      <${Password} />
      <${Logins} />
      <${YourData} />
    <//>
  `;
}
