// Each view is the default export of its module, and loads when it is first opened.

/** @type {import("./lib/router.js").Route[]} */
export const routes = [
  { path: "/", tab: "/", load: () => import("./views/approvals/index.js") },
  { path: "/approvals", tab: "/", load: () => import("./views/approvals/history.js") },
  { path: "/approvals/:id", tab: "/", load: () => import("./views/approvals/card-page.js") },
  { path: "/chats", tab: "/chats", load: () => import("./views/chats/index.js") },
  { path: "/chat/:id", tab: "/chats", load: () => import("./views/chats/chat.js") },
  { path: "/search", tab: "/search", load: () => import("./views/search/index.js") },
  { path: "/more", tab: "/more", load: () => import("./views/more/index.js") },
  { path: "/bots", tab: "/bots", load: () => import("./views/bots/index.js") },
  { path: "/bots/:id", tab: "/bots", load: () => import("./views/bots/bot.js") },
  { path: "/calendar", tab: "/calendar", load: () => import("./views/calendar/index.js") },
  { path: "/memories", tab: "/memories", load: () => import("./views/memories/index.js") },
  { path: "/audit", tab: "/audit", load: () => import("./views/audit/index.js") },
  { path: "/account", tab: "/account", load: () => import("./views/account/index.js") },
  { path: "/friends", tab: "/friends", load: () => import("./views/friends/index.js") },
  { path: "/invites", tab: "/invites", load: () => import("./views/invites/index.js") },
  { path: "/rooms", tab: "/rooms", load: () => import("./views/rooms/index.js") },
  { path: "/rooms/:id", tab: "/rooms", load: () => import("./views/rooms/room.js") },
];
