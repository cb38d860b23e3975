// What two friends may do with each other's Bot.

import { api } from "../../lib/api.js";
import {
  BUSY_TIMES,
  CAPABILITIES,
  USUAL_TERMS,
  capabilityName,
  scopeText,
} from "../../lib/capabilities.js";
import { html } from "../../lib/preact.js";
import { duration } from "../../lib/time.js";
import { url } from "../../lib/url.js";
import { Button } from "../../parts/button.js";
import { confirm } from "../../parts/confirm.js";
import { Field } from "../../parts/form.js";
import { FormButton } from "../../parts/form-button.js";
import { toast } from "../../parts/toast.js";
import { Setting } from "./setting.js";

/** @import { Scope } from "../../lib/types.js" */
/** @import { Friend, Grant } from "./types.js" */

const RENEW_WITHIN_MS = 7 * 24 * 3_600_000;
const RENEWAL_DAYS = 30;

/** @param {Grant} grant */
const msLeft = (grant) => Date.parse(grant.expires_at) - Date.now();

/** @param {Grant} grant */
const isLive = (grant) => grant.status === "active" && msLeft(grant) > 0;

/** @param {Grant} grant */
export const isEnding = (grant) => msLeft(grant) <= RENEW_WITHIN_MS;

/** @param {Grant} grant */
export const isReplyOnly = (grant) => grant.capability === "chat.public" && grant.reply_only;

/** "89 days left · 14 days ahead, 09:00–18:00" @param {Grant | undefined} grant */
function stateOf(grant) {
  if (!grant) return "Not allowed";
  const time = isLive(grant) ? `${duration(msLeft(grant))} left` : "Expired";
  const limit = isReplyOnly(grant) && "replies only";
  return [time, limit, scopeText(grant.scope)].filter(Boolean).join(" · ");
}

/**
 * @param {Friend} friend
 * @param {{ capability: string, expires_in_days: number, scope?: Scope }} terms
 */
const give = (friend, terms) =>
  api.post(url`/v1/relationships/${friend.relationship_id}/grants`, terms);

/** @param {Friend} friend @param {Grant} grant */
async function renew(friend, grant) {
  const { capability, scope } = grant;
  // The server has no way to renew a grant as reply-only.
  const widening = {
    title: `Let ${friend.peer.handle} write first?`,
    body: "So far they could only reply. Renewing also shares your Bot with them.",
    action: "Renew and share",
    danger: false,
  };
  if (isReplyOnly(grant) && !(await confirm(widening))) return;
  await give(friend, { capability, scope, expires_in_days: RENEWAL_DAYS });
  toast(`Renewed for ${RENEWAL_DAYS} days`);
}

/** @param {Friend} friend @param {Grant} grant */
async function revoke({ peer }, { grant_id, capability }) {
  const question = {
    title: `Revoke “${capabilityName(capability)}”?`,
    body: `${peer.handle} loses it at once. You can allow it again later.`,
    action: "Revoke",
  };
  if (await confirm(question)) await api.delete(url`/v1/grants/${grant_id}`);
}

/** @param {{ friend: Friend, capability: string }} props */
function Allow({ friend, capability }) {
  const hasScope = capability === BUSY_TIMES;
  /** @param {import("../../parts/form.js").Values} values */
  function allow(values) {
    const hours = `${values.text("from")}-${values.text("until")}`;
    const scope = hasScope ? { window_days: values.number("ahead"), hours } : undefined;
    return give(friend, { capability, scope, expires_in_days: values.number("days") });
  }

  return html`
    <${FormButton} small label="Allow" title="Allow “${capabilityName(capability)}”" submit="Allow" onSubmit=${allow}>
      <p class="muted">For ${friend.peer.handle}. ${CAPABILITIES[capability].hint}.</p>
      <${Field} label="For how many days" name="days" type="number" min="1" max="3650" defaultValue=${USUAL_TERMS.days} required />
      ${
        hasScope &&
        html`
          <${Field} label="Days ahead that they may see" name="ahead" type="number" min="1" defaultValue=${USUAL_TERMS.window_days} required />
          <div class="columns">
            <${Field} label="Each day from" name="from" type="time" defaultValue=${USUAL_TERMS.from} required />
            <${Field} label="Until" name="until" type="time" defaultValue=${USUAL_TERMS.until} required />
          </div>
        `
      }
    <//>
  `;
}

/** @param {{ friend: Friend }} props */
export function Given({ friend }) {
  /** @param {string} capability */
  function row(capability) {
    const grant = friend.capabilities.granted_to_peer.find((it) => it.capability === capability);
    const ending = grant && isEnding(grant);
    return html`
      <${Setting} name=${capabilityName(capability)} state=${stateOf(grant)} urgent=${ending}>
        ${!grant && html`<${Allow} friend=${friend} capability=${capability} />`}
        ${ending && html`<${Button} small onClick=${() => renew(friend, grant)}>Renew<//>`}
        ${grant && isLive(grant) && html`<${Button} small kind="quiet" onClick=${() => revoke(friend, grant)}>Revoke<//>`}
      <//>
    `;
  }

  return html`
    <h3>They may</h3>
    <ul class="friend-settings" aria-label="They may">${Object.keys(CAPABILITIES).map(row)}</ul>
  `;
}

/** @param {{ friend: Friend }} props */
export function Held({ friend }) {
  const grants = friend.capabilities.granted_to_me;
  /** @param {Grant} grant */
  const row = (grant) =>
    html`<${Setting} name=${capabilityName(grant.capability)} state=${stateOf(grant)} />`;

  return html`
    <h3>Your Bot may</h3>
    ${
      grants.length > 0
        ? html`<ul class="friend-settings" aria-label="Your Bot may">${grants.map(row)}</ul>`
        : html`<p class="muted">Nothing, until they allow it.</p>`
    }
  `;
}
