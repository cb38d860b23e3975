// Each view is the default export of its module, and loads when it is first opened.

/** @type {import("./lib/router.js").Route[]} */
export const routes = [
  { path: "/", tab: "/", load: () => import("./views/approvals/index.js") },
  { path: "/more", tab: "/more", load: () => import("./views/more/index.js") },
];
