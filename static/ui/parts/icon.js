import { html } from "../lib/preact.js";

/** Outlines on a 24 by 24 grid. */
const PATHS = {
  approvals: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18ZM8 12.5l3 3 5-6",
  chats: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3H9l-5 4v-4.8A3 3 0 0 1 3 14V7a3 3 0 0 1 3-3Z",
  rooms: "M10 4 8 20M16 4l-2 16M5 9h15M4 15h15",
  friends:
    "M9 4a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7ZM3 20a6 6 0 0 1 12 0M16 4.5a3.5 3.5 0 0 1 0 6M18 15a6 6 0 0 1 3 5",
  invites: "M5 5h14a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2ZM3 8l9 6 9-6",
  bots: "M7 8h10a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3ZM12 8V4M9 13v2M15 13v2",
  calendar:
    "M6 5h12a2 2 0 0 1 2 2v11a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2ZM4 10h16M8 3v4M16 3v4",
  memories: "M8 3h8a2 2 0 0 1 2 2v16l-6-4-6 4V5a2 2 0 0 1 2-2Z",
  audit: "M12 3l8 3v6c0 4-3 7.5-8 9-5-1.5-8-5-8-9V6ZM9 10h6M9 14h6",
  account: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8ZM5 21a7 6 0 0 1 14 0",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14ZM16 16l5 5",
  more: "M4 7h16M4 12h16M4 17h16",
  logOut: "M10 4H6a2 2 0 0 0-2 2v12a2 2 0 0 0 2 2h4M10 12h11M17 8l4 4-4 4",
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  check: "M5 12.5l5 5 9-11",
  close: "M6 6l12 12M18 6 6 18",
  plus: "M12 5v14M5 12h14",
  copy: "M9 9h11v11H9ZM5 15H4V4h11v1",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  send: "M12 19V5M6 11l6-6 6 6",
  warning: "M12 4l9.5 16h-19ZM12 10v4M12 17v.1",
  clock: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18ZM12 7v5l3 2",
};

/** @typedef {keyof typeof PATHS} IconName */

/** Decoration only: the words beside it carry the meaning. @param {{ name: IconName }} props */
export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
