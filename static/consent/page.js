// Asks a person whether the OAuth client that sent them here may act as one of their Bots.

import { FirstBot, WaysOut } from "../connect/parts.js";
import { useAction } from "../ui/lib/action.js";
import { api } from "../ui/lib/api.js";
import { useLoad } from "../ui/lib/data.js";
import { ApiError } from "../ui/lib/errors.js";
import { html, useState } from "../ui/lib/preact.js";
import { useAccount, useBots } from "../ui/lib/session.js";
import { BotLabel } from "../ui/parts/avatar.js";
import { BotOptions } from "../ui/parts/bot-select.js";
import { Button } from "../ui/parts/button.js";
import { Field, valuesOf } from "../ui/parts/form.js";
import { mount } from "../ui/parts/mount.js";
import { Doorway } from "../ui/parts/sign-in/doorway.js";
import { Gate } from "../ui/parts/sign-in/gate.js";
import { ErrorNotice, Loading } from "../ui/parts/states.js";
import { Asker, Powers } from "./terms.js";

/** @import { Preview } from "./terms.js" */

/** The client's request. Only the server reads it, and only the server says where to go next. */
const query = location.search.slice(1);

/** A refusal never sends the person anywhere by itself. @param {{ error?: Error }} props */
function Refusal({ error }) {
  const way = error instanceof ApiError ? error.refusal : undefined;
  return html`
    <${ErrorNotice} error=${error} />
    ${way?.return_url && html`<p><a href=${way.return_url}>Go back to ${way.redirect_host}</a></p>`}
  `;
}

function WhichBot() {
  const bots = useBots();
  if (bots.length > 1) {
    return html`<${Field} as="select" name="bot" label="It will act as"><${BotOptions} bots=${bots} /><//>`;
  }
  return html`
    <div class="stack tight">
      <p class="hint">It will act as</p>
      <${BotLabel} bot=${bots[0]} />
      <input type="hidden" name="bot" value=${bots[0].bot_id} />
    </div>
  `;
}

/** @param {{ deny: () => void, leave: (address: string) => void }} props */
function Decision({ deny, leave }) {
  const { run, busy, error } = useAction(async (/** @type {string} */ bot_id) => {
    /** @type {{ redirect_url: string }} */
    const { redirect_url } = await api.post("/v1/oauth/consent", { query, bot_id });
    leave(redirect_url);
  });

  /** @param {SubmitEvent & { currentTarget: HTMLFormElement }} event */
  function allow(event) {
    event.preventDefault();
    run(valuesOf(event.currentTarget).text("bot"));
  }

  /** The second half of a double click was meant for what was there before. @param {MouseEvent} event */
  const ignoreSecondClick = (event) => event.detail > 1 && event.preventDefault();

  return html`
    <form class="card form" onSubmit=${allow}>
      <${WhichBot} />
      <${Powers} />
      <${Refusal} error=${error} />
      <div class="row">
        <${Button} busy=${busy} onClick=${deny}>Deny<//>
        <${Button} type="submit" kind="primary" busy=${busy} onClick=${ignoreSecondClick}>Allow<//>
      </div>
    </form>
  `;
}

/** @param {{ preview: Preview }} props */
function Question({ preview }) {
  const hasBot = useBots().length > 0;
  const [isLeaving, setLeaving] = useState(false);

  /** @param {string} address */
  function leave(address) {
    setLeaving(true);
    location.replace(address);
  }
  const deny = () => leave(preview.deny_url);

  if (isLeaving) return html`<p role="status">Taking you back to ${preview.redirect_host}…</p>`;
  return html`
    <${Asker} ...${preview} />
    ${hasBot ? html`<${Decision} deny=${deny} leave=${leave} />` : html`<${FirstBot} /><${Button} onClick=${deny}>Deny<//>`}
  `;
}

function Consent() {
  const { username } = useAccount();
  /** @type {import("../ui/lib/data.js").Loaded<Preview>} */
  const { data, error, reload } = useLoad(query, () => api.post("/v1/oauth/preview", { query }), {
    live: false,
  });

  if (error) {
    const mayPass = error instanceof ApiError && error.passing;
    return html`
      <${Doorway} title="This assistant cannot connect" intro="It was given no access. Start again from the assistant.">
        <${Refusal} error=${error} />
        ${mayPass && html`<${Button} onClick=${reload}>Try again<//>`}
        <${WaysOut} />
      <//>
    `;
  }
  return html`
    <${Doorway}
      title="Allow this assistant?"
      intro="It asks to use the account ${username}. Allow it only if you started this yourself, just now."
    >
      ${data ? html`<${Question} preview=${data} />` : html`<${Loading} />`}
      <${WaysOut} />
    <//>
  `;
}

mount(
  html`<${Gate} intro="An assistant asks to connect. Log in, or create an account, to see which and decide."><${Consent} /><//>`,
);
