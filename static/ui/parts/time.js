import { html } from "../lib/preact.js";
import { duration, formatDateTime, relative, useNow } from "../lib/time.js";

/** "5 minutes ago", with the exact time on hover. @param {{ at: string }} props */
export const Ago = ({ at }) =>
  html`<time datetime=${at} title=${formatDateTime(at)}>${relative(at, useNow())}</time>`;

const SOON_MS = 30 * 60_000;

/** "3 hours left", which stands out near the end. @param {{ until: string }} props */
export function TimeLeft({ until }) {
  const left = Date.parse(until) - useNow();
  return html`
    <time datetime=${until} title="Until ${formatDateTime(until)}" class=${left < SOON_MS ? "soon" : ""}>
      ${left > 0 ? `${duration(left)} left` : "Expired"}
    </time>
  `;
}
