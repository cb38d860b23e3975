// Opening a link as a browser would, with the page and its script from the server.

import assert from "node:assert/strict";
import { JSDOM, VirtualConsole } from "jsdom";

/** The page at `url` once it has checked its link. Its requests go through `send`. */
export async function visit(t, url, { send = fetch, clipboard } = {}) {
  const [requests, errors] = [[], []];
  const { promise: settled, resolve } = Promise.withResolvers();
  const { window } = await JSDOM.fromURL(url, {
    runScripts: "dangerously",
    resources: "usable",
    virtualConsole: new VirtualConsole().on("jsdomError", (error) => resolve(errors.push(error))),
    beforeParse(window) {
      // jsdom has neither of these, and Node's fetch takes only Node's signals.
      Object.assign(window.navigator, { clipboard });
      window.AbortSignal = AbortSignal;
      window.fetch = (path, options) => {
        requests.push(`${options.method ?? "GET"} ${path}`);
        return send(new URL(path, url), options);
      };
      new window.MutationObserver(() => {
        if (window.document?.querySelector("#status")?.textContent.endsWith(".")) resolve();
      }).observe(window.document, { childList: true, subtree: true });
    },
  });
  t.after(() => window.close());
  await settled;
  assert.deepEqual(errors, []);

  const { document } = window;
  const shown = (selector) => {
    const found = document.querySelector(selector);
    return found.closest("[hidden]") ? null : found.textContent.trim();
  };
  const terms = [...document.querySelectorAll("dt")];
  const facts = terms.map((term) => [term.textContent, term.nextElementSibling.textContent]);
  return { document, requests, shown, facts: Object.fromEntries(facts) };
}
