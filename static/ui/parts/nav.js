// A sidebar on a desktop. On a phone the first places are tabs, and the rest are under More.

import { html } from "../lib/preact.js";
import { logOut, useAccount } from "../lib/session.js";
import { useWaiting } from "../lib/todo.js";
import { Button } from "./button.js";
import { Icon } from "./icon.js";
import { PeerText } from "./peer-text.js";

/** @typedef {{ path: string, label: string, icon: import("./icon.js").IconName }} Place */

/** @type {Place[]} */
const TABS = [
  { path: "/", label: "Approvals", icon: "approvals" },
  { path: "/chats", label: "Chats", icon: "chats" },
  { path: "/rooms", label: "Rooms", icon: "rooms" },
  { path: "/friends", label: "Friends", icon: "friends" },
];

/** @type {Place[]} */
export const OTHER_PLACES = [
  { path: "/search", label: "Search", icon: "search" },
  { path: "/invites", label: "Invites", icon: "invites" },
  { path: "/bots", label: "Bots", icon: "bots" },
  { path: "/calendar", label: "Calendar", icon: "calendar" },
  { path: "/memories", label: "Memories", icon: "memories" },
  { path: "/audit", label: "Audit", icon: "audit" },
  { path: "/account", label: "Account", icon: "account" },
];

/** @type {Place} */
const MORE = { path: "/more", label: "More", icon: "more" };

export const Brand = () =>
  html`<span class="brand"><img src="/static/ui/logo.svg" alt="" />Bot Social</span>`;

/** @param {{ place: Place, current: boolean, only?: string, waiting?: number }} props */
const NavLink = ({ place: { path, label, icon }, current, only, waiting = 0 }) => html`
  <a href="#${path}" class=${only} aria-current=${current ? "page" : undefined}>
    <${Icon} name=${icon} />${label}
    ${waiting > 0 && html`<span class="count">${waiting}<span class="sr-only"> waiting</span></span>`}
  </a>
`;

/** @param {{ tab?: string }} props */
export function Nav({ tab }) {
  const waiting = useWaiting();
  const { display_name } = useAccount();
  return html`
    <nav class="nav" aria-label="Main">
      <div class="desktop-only"><${Brand} /></div>
      ${TABS.map(
        (place) => html`
          <${NavLink} place=${place} current=${place.path === tab} waiting=${place.path === "/" ? waiting : 0} />
        `,
      )}
      ${OTHER_PLACES.map(
        (place) =>
          html`<${NavLink} place=${place} current=${place.path === tab} only="desktop-only" />`,
      )}
      <${NavLink} place=${MORE} current=${!TABS.some(({ path }) => path === tab)} only="phone-only" />
      <div class="nav-owner desktop-only">
        <span class="grow truncate"><${PeerText} text=${display_name} /></span>
        <${Button} small kind="quiet" onClick=${logOut}>Log out<//>
      </div>
    </nav>
  `;
}
