const conjunction = new Intl.ListFormat("en-GB");

/** "a, b and c" @param {string[]} items */
export const list = (items) => conjunction.format(new Set(items));

/** "1 card", "2,000 cards" @param {number} number @param {string} one @param {string} [many] */
export const count = (number, one, many = `${one}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

/** @param {number} bytes */
export function fileSize(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  if (bytes < 1024 ** 2) return `${(bytes / 1024).toFixed(1)} KB`;
  return `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}

/** A handle with exactly one "@". @param {string} handle */
export const atHandle = (handle) => handle.replace(/^@?/, "@");
