// Characters that hide, reorder or command instead of showing, and symbols to show in their place.

/** Invisible characters at honest work: in emoji, in scripts that join letters, and in CR LF. */
const HARMLESS = [
  /\u{1F3F4}\u{E0067}\u{E0062}(?:\u{E0065}\u{E006E}\u{E0067}|\u{E0073}\u{E0063}\u{E0074}|\u{E0077}\u{E006C}\u{E0073})\u{E007F}/u,
  /(?<=\p{Extended_Pictographic})[\uFE0E\uFE0F]|(?<=[\d#*])\uFE0F(?=\u20E3)/u,
  /(?<=\p{Extended_Pictographic}(?:\uFE0F|\p{Emoji_Modifier})?)\u200D(?=\p{Extended_Pictographic})/u,
  /(?<=[\u0900-\u0DFF\p{Script=Arabic}])(?:\u200C|\u200D)(?=[\u0900-\u0DFF\p{Script=Arabic}])/u,
  /\r(?=\n)|[\n\t]/u,
];
/** Unicode tags mirror ASCII, so a run of them spells words that only a model would read. */
const TAGS = /[\u{E0020}-\u{E007E}]+/u;
const HIDDEN = /[\p{Cc}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\uFFF9-\uFFFB]/u;

const PATTERN = new RegExp(
  `${HARMLESS.map(({ source }) => source).join("|")}|(?<tags>${TAGS.source})|(?<hidden>${HIDDEN.source})`,
  "gu",
);

const TAG_BASE = 0xe0000;
/** @type {Record<string, string>} */
const NAMES = { "\u001b": "ESC", "\r": "CR" };

/** @param {string} character */
const codeOf = (character) => character.codePointAt(0) ?? 0;

/** @param {string} character */
function symbolFor(character) {
  const code = codeOf(character).toString(16).toUpperCase().padStart(4, "0");
  return `⟨${NAMES[character] ?? `U+${code}`}⟩`;
}

/** @param {string} tags */
const spell = (tags) =>
  [...tags].map((tag) => String.fromCodePoint(codeOf(tag) - TAG_BASE)).join("");

/**
 * Where the text has invisible characters, in order.
 * @param {string} text
 * @returns {{ start: number, end: number, symbol: string }[]}
 */
export function findInvisible(text) {
  return [...text.matchAll(PATTERN)].flatMap(({ 0: found, index, groups }) => {
    if (!groups?.tags && !groups?.hidden) return [];
    const symbol = groups.tags ? `⟨hidden: ${spell(found)}⟩` : symbolFor(found);
    return { start: index, end: index + found.length, symbol };
  });
}

/** @param {string} text @param {(symbol: string) => string} replacement */
function replaceInvisible(text, replacement) {
  let shown = "";
  let at = 0;
  for (const { start, end, symbol } of findInvisible(text)) {
    shown += text.slice(at, start) + replacement(symbol);
    at = end;
  }
  return shown + text.slice(at);
}

/** @param {string} text */
export const withoutInvisible = (text) => replaceInvisible(text, () => "");

/** The text with symbols for its invisible characters, for where only a string fits. @param {string} text */
export const visible = (text) => replaceInvisible(text, (symbol) => symbol);
