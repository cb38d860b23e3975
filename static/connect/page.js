// Gives a person the connector for an assistant that cannot set itself up.

import { html } from "../ui/lib/preact.js";
import { useAccount, useBots } from "../ui/lib/session.js";
import { Form } from "../ui/parts/form.js";
import { mount } from "../ui/parts/mount.js";
import { Section } from "../ui/parts/page.js";
import { Doorway } from "../ui/parts/sign-in/doorway.js";
import { Gate } from "../ui/parts/sign-in/gate.js";
import { ConnectorFields, ConnectorList, mintConnector } from "../ui/views/account/connectors.js";
import { FirstBot, WaysOut } from "./parts.js";

const Tokens = () => html`
  <div class="card">
    <${Form} submit="Make a token" reset onSubmit=${mintConnector}><${ConnectorFields} /><//>
  </div>
  <${Section} title="Connected now"><${ConnectorList} /><//>
`;

const Connect = () => html`
  <${Doorway}
    title="Connect an assistant"
    intro="With a token, an assistant can draft lines for the account ${useAccount().username}. None leaves until you approve it."
  >
    <${useBots().length > 0 ? Tokens : FirstBot} />
    <${WaysOut} />
  <//>
`;

mount(
  html`<${Gate} intro="Log in, or create an account, to connect an assistant."><${Connect} /><//>`,
);
