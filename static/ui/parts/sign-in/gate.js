import { useData } from "../../lib/data.js";
import { html, useEffect } from "../../lib/preact.js";
import { AccountContext } from "../../lib/session.js";
import { useStore } from "../../lib/store.js";
import { followChanges } from "../../lib/stream.js";
import { setZone } from "../../lib/time.js";
import { token } from "../../lib/token.js";
import { Async } from "../states.js";
import { Doorway } from "./doorway.js";
import { ReplacePassword } from "./replace-password.js";
import { SignIn } from "./sign-in.js";

/** @import { Children } from "../../lib/preact.js" */

/** @param {{ bearer: string, children: Children }} props */
function SignedIn({ bearer, children }) {
  /** @type {import("../../lib/data.js").Loaded<import("../../lib/types.js").Account>} */
  const loaded = useData("/v1/me");
  useEffect(() => followChanges(bearer), [bearer]);

  const account = loaded.data;
  if (!account) return html`<${Doorway}><${Async} of=${loaded} /><//>`;
  setZone(account.timezone);
  return html`
    <${AccountContext.Provider} value=${account}>
      ${account.password_provisional ? html`<${ReplacePassword} />` : children}
    <//>
  `;
}

/**
 * Shows its children, live, to a signed-in owner whose password is their own. It leaves the address
 * alone, so a deep link opens after sign-in.
 * @param {{ intro?: string, children: Children }} props `intro` says what logging in is for
 */
export function Gate({ intro, children }) {
  const bearer = useStore(token);
  if (!bearer) return html`<${SignIn} intro=${intro} />`;
  return html`<${SignedIn} key=${bearer} bearer=${bearer}>${children}<//>`;
}
