import { html } from "../../lib/preact.js";
import { logOut, useAccount } from "../../lib/session.js";
import { Button } from "../../parts/button.js";
import { Icon } from "../../parts/icon.js";
import { OTHER_PLACES } from "../../parts/nav.js";
import { Page } from "../../parts/page.js";

/** The places that do not fit in a phone's tab bar. */
export default function More() {
  const { username } = useAccount();
  return html`
    <${Page} title="More" intro="Logged in as ${username}">
      <ul class="list">
        ${OTHER_PLACES.map(
          ({ path, label, icon }) => html`
            <li>
              <a class="item" href="#${path}">
                <${Icon} name=${icon} /><span class="grow">${label}</span><${Icon} name="next" />
              </a>
            </li>
          `,
        )}
      </ul>
      <${Button} icon="logOut" onClick=${logOut}>Log out<//>
    <//>
  `;
}
