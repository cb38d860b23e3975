// What the pages behind a link share. They only read, and never use a login.

import { request } from "../ui/lib/api.js";
import { useLoad } from "../ui/lib/data.js";
import { ApiError, DEAD_LINKS } from "../ui/lib/errors.js";
import { html } from "../ui/lib/preact.js";
import { duration, formatDateTime } from "../ui/lib/time.js";
import { Button } from "../ui/parts/button.js";
import { QrCode } from "../ui/parts/qr-code.js";
import { Doorway } from "../ui/parts/sign-in/doorway.js";
import { ErrorNotice, Loading } from "../ui/parts/states.js";

/** @import { Children } from "../ui/lib/preact.js" */

const UNEXPECTED = "The server could not check this link. Try again in a moment.";

/** A failure that trying again at once will not mend. */
export class DeadLink extends Error {
  /** @param {string} reason */
  constructor(reason) {
    super(DEAD_LINKS.get(reason) ?? DEAD_LINKS.get("invite_not_found"));
  }
}

/** @param {unknown} error */
function explain(error) {
  if (!(error instanceof ApiError) || error.status === 0) return error;
  if (DEAD_LINKS.has(error.code)) return new DeadLink(error.code);
  const wait = error.status === 429 && error.refusal.retry_after;
  if (!wait) return new Error(UNEXPECTED, { cause: error });
  return new Error(
    `Too many links were tried from your network. Try again in ${duration(wait * 1000)}.`,
  );
}

/**
 * Looks up the code at the start of a path's segment. Chat apps often leave punctuation after it.
 * @template T
 * @param {string} route
 * @param {string} segment
 * @returns {Promise<T & { code: string }>}
 */
export async function preview(route, segment) {
  const code = /^[\w-]+/.exec(segment)?.[0];
  if (!code) throw new DeadLink("invite_not_found");
  try {
    return { ...(await request("GET", `${route}/${code}`, { bearer: null })), code };
  } catch (error) {
    throw explain(error);
  }
}

/** @param {{ title: string, check: () => Promise<Children> }} props `check` gives what to show */
export function LinkPage({ title, check }) {
  const { data, error, reload } = useLoad("link", check, { live: false });
  const retry = !(error instanceof DeadLink) && html`<${Button} onClick=${reload}>Try again<//>`;
  return html`
    <${Doorway} title=${title} intro=${data && "Opening this page has changed nothing."}>
      ${data ?? (error ? html`<${ErrorNotice} error=${error} />${retry}` : html`<${Loading} />`)}
    <//>
  `;
}

/** @param {{ at: string | null }} props */
export const Expiry = ({ at }) => html`
  <dt>Link expires</dt>
  <dd>${at ? formatDateTime(at) : "Never"}</dd>
`;

/** @param {{ path: string }} props that of the link */
export const Scan = ({ path }) =>
  html`<${QrCode} link=${path}>Scan to open it on another device.<//>`;
