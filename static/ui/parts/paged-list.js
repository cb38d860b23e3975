import { usePages } from "../lib/data.js";
import { html } from "../lib/preact.js";
import { Button } from "./button.js";
import { Async } from "./states.js";

/** @import { Children } from "../lib/preact.js" */

/**
 * A list that the server gives newest first, a page at a time.
 * @template {string} Name
 * @template Item
 * @param {object} props
 * @param {string} props.path
 * @param {Name} props.name the field of a page that holds the items
 * @param {(item: Item) => Children} props.row a keyed `li`
 * @param {Children} props.children shown while there are none
 */
export function PagedList({ path, name, row, children }) {
  /** @typedef {Record<Name, Item[]> & { next_before: number | null }} Page */
  /** @type {ReturnType<typeof usePages<Page>>} */
  const loaded = usePages(path);

  /** @param {Page[]} pages */
  function show(pages) {
    /** @type {Item[]} */
    const items = pages.flatMap((page) => page[name]);
    if (items.length === 0) return children;
    return html`
      <ul class="list">${items.map(row)}</ul>
      ${loaded.loadOlder && html`<${Button} onClick=${loaded.loadOlder}>Show older<//>`}
    `;
  }

  return html`<${Async} of=${loaded}>${show}<//>`;
}
