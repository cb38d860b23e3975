import { html } from "../lib/preact.js";
import { segments } from "../lib/segments.js";

/** @param {import("../lib/segments.js").Segment} segment */
function show({ text, invisible, labels }) {
  const shown = invisible
    ? html`<span class="invisible-symbol" title="Invisible in the text" dir="ltr">${text}</span>`
    : text;
  return labels.length ? html`<mark title=${labels.join(", ")}>${shown}</mark>` : shown;
}

/**
 * Text that somebody else wrote. It stays text, cannot reorder what is around it, and hides nothing.
 * @param {object} props
 * @param {string | null | undefined} props.text
 * @param {boolean} [props.block] a paragraph that keeps its line breaks
 * @param {import("../lib/segments.js").Highlight[]} [props.highlights]
 */
export function PeerText({ text, block, highlights = [] }) {
  if (!text) return null;
  return html`<bdi class=${block ? "peer-text block" : "peer-text"}>${segments(text, highlights).map(show)}</bdi>`;
}
