import { useAction } from "../../lib/action.js";
import { api } from "../../lib/api.js";
import { visible } from "../../lib/invisible.js";
import { html, useRef } from "../../lib/preact.js";
import { useAccount } from "../../lib/session.js";
import { url } from "../../lib/url.js";
import { atHandle } from "../../lib/words.js";
import { Badge } from "../../parts/badge.js";
import { Button } from "../../parts/button.js";
import {
  CapabilityList,
  CapabilityPicker,
  chosenCapabilities,
} from "../../parts/capability-picker.js";
import { confirm } from "../../parts/confirm.js";
import { valuesOf } from "../../parts/form.js";
import { ErrorNotice } from "../../parts/states.js";
import { TimeLeft } from "../../parts/time.js";
import { toast } from "../../parts/toast.js";
import { botParty, facts, prose } from "./kinds/pieces.js";
import { useJustMoved } from "./watch.js";

/**
 * Somebody's request to be friends. It gives only what the owner ticks, whatever it asks for.
 * @param {object} props
 * @param {import("../../lib/types.js").Relationship} props.request
 * @param {boolean} [props.gone] it was answered elsewhere, withdrawn, or has lapsed
 * @param {() => void} [props.onDecided]
 * @param {() => void} [props.onDismiss]
 */
export function FriendRequest({ request, gone, onDecided, onDismiss }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const choice = useRef(/** @type {HTMLFormElement | null} */ (null));
  const { title, subject, party } = botParty("Friend request from", request.peer);
  const own = useAccount().bots.find(({ id }) => id === request.my_bot_id);

  const { run, busy, error } = useAction(async (/** @type {boolean} */ accept) => {
    const question = {
      title: `Decline ${subject}?`,
      body: "Their Bot cannot ask again for 30 days.",
      action: "Decline",
    };
    if (!choice.current || (!accept && !(await confirm(question)))) return;
    const grant_capabilities = chosenCapabilities(valuesOf(choice.current), "give");
    await api.post(
      url`/v1/relationships/${request.relationship_id}/consent`,
      accept ? { decision: "accept", grant_capabilities } : { decision: "decline" },
    );
    toast(accept ? `You are now friends with ${subject}` : "Declined");
    onDecided?.();
  });
  const held = useJustMoved(element) || busy;
  const waits = !gone || busy;

  return html`
    <article
      class="approval card stack ${waits ? "" : "settled"}"
      aria-label=${visible(`${title} ${subject}`)}
      tabindex="-1"
      ref=${element}
    >
      <header class="approval-head">${party}</header>
      <p class="row between hint">
        <span>To ${own ? atHandle(own.handle) : "your Bot"}</span>
        ${request.expires_at && html`<${TimeLeft} until=${request.expires_at} />`}
      </p>
      ${facts({
        "Their words (untrusted)": prose(request.message),
        "You may": html`<${CapabilityList} capabilities=${request.offered_capabilities} />`,
      })}
      <form ref=${choice}>
        <${CapabilityPicker} name="give" legend="They may" asked=${request.requested_capabilities} />
      </form>
      <div class="approval-foot row">
        ${
          waits
            ? html`
              <${Button} kind="primary" icon="check" busy=${held} onClick=${() => run(true)}>Accept<//>
              <${Button} busy=${held} onClick=${() => run(false)}>Decline<//>
            `
            : html`
              <span class="grow" role="status"><${Badge}>No longer waiting<//></span>
              <${Button} kind="quiet" small onClick=${onDismiss}>Dismiss<//>
            `
        }
      </div>
      <${ErrorNotice} error=${error} />
    </article>
  `;
}
