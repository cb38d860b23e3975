// The signed-in console: navigation around the view that the hash names.

import { useLoad } from "../lib/data.js";
import { useShortcuts } from "../lib/keys.js";
import { html, useErrorBoundary, useLayoutEffect, useRef } from "../lib/preact.js";
import { match, navigate, place } from "../lib/router.js";
import { useStore } from "../lib/store.js";
import { offline } from "../lib/stream.js";
import { TodoContext, useTodoSource } from "../lib/todo.js";
import { Button } from "./button.js";
import { Nav } from "./nav.js";
import { Page } from "./page.js";
import { Empty, Loading } from "./states.js";

/** @import { Route, ViewProps } from "../lib/router.js" */

const NotFound = () => html`
  <${Page} title="Not found">
    <${Empty} title="There is no such page"><a href="#/">Go to your approvals</a><//>
  <//>
`;

const Broken = () => html`
  <${Page} title="Something went wrong">
    <${Empty} icon="warning" title="This page could not be shown">
      <p>Check your connection, then reload.</p>
      <${Button} onClick=${() => location.reload()}>Reload<//>
    <//>
  <//>
`;

/** @param {{ route: Route } & ViewProps} props */
function Outlet({ route, ...props }) {
  const [crash] = useErrorBoundary((thrown) => reportError(thrown));
  const { data: view, error } = useLoad(route.path, route.load, { live: false });
  if (crash || error) return html`<${Broken} />`;
  return view ? html`<${view.default} ...${props} />` : html`<${Loading} />`;
}

/** @param {string} key @param {KeyboardEvent} event */
function searchOnSlash(key, event) {
  if (key !== "/") return;
  event.preventDefault();
  navigate("#/search");
}

/** @param {{ routes: Route[] }} props */
export function Frame({ routes }) {
  const { path, query } = useStore(place);
  const route = routes.find((candidate) => match(candidate.path, path));
  const main = useRef(/** @type {HTMLElement | null} */ (null));

  useLayoutEffect(() => {
    scrollTo(0, 0);
    if (!main.current?.matches(":focus-within")) main.current?.focus({ preventScroll: true });
  }, [path]);

  useShortcuts(searchOnSlash);

  return html`
    <${TodoContext.Provider} value=${useTodoSource()}>
      <div class="frame">
        <${Nav} tab=${route?.tab} />
        <main ref=${main} tabindex="-1">
          <div role="status">
            ${useStore(offline) && html`<p class="offline">Offline. Trying to reconnect…</p>`}
          </div>
          ${
            route
              ? html`<${Outlet} key=${path} route=${route} params=${match(route.path, path)} query=${query} />`
              : html`<${NotFound} />`
          }
        </main>
      </div>
    <//>
  `;
}
