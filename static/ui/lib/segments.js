import { findInvisible } from "./invisible.js";

/**
 * @typedef {{ start: number, end: number, label: string }} Highlight offsets in UTF-16 units
 * @typedef {{ text: string, invisible: boolean, labels: string[] }} Segment
 */

/**
 * Cuts a text wherever a highlight or an invisible character starts or ends. Highlights may overlap.
 * @param {string} text
 * @param {Highlight[]} highlights
 * @returns {Segment[]}
 */
export function segments(text, highlights) {
  const invisibles = findInvisible(text);
  const symbols = new Map(invisibles.map(({ start, symbol }) => [start, symbol]));
  const cuts = new Set([0, text.length, ...invisibles.flatMap(({ start, end }) => [start, end])]);
  for (const cut of highlights.flatMap(({ start, end }) => [start, end])) {
    const splitsSymbol = invisibles.some(({ start, end }) => start < cut && cut < end);
    if (cut > 0 && cut < text.length && !splitsSymbol) cuts.add(cut);
  }

  const sorted = [...cuts].sort((a, b) => a - b);
  return sorted.slice(1).map((end, index) => {
    const start = sorted[index];
    return {
      text: symbols.get(start) ?? text.slice(start, end),
      invisible: symbols.has(start),
      labels: highlights.filter((it) => it.start < end && start < it.end).map((it) => it.label),
    };
  });
}
