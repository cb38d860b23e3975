/**
 * A template tag that escapes each value, so that none can change which route is meant.
 * @param {TemplateStringsArray} parts
 * @param {...(string | number)} values
 */
export const url = (parts, ...values) =>
  String.raw({ raw: parts }, ...values.map(encodeURIComponent));

/**
 * Adds the parameters that have a value.
 * @param {string} path
 * @param {Record<string, string | number | boolean | null | undefined>} parameters
 */
export function withQuery(path, parameters) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    if (value != null && value !== "") query.set(name, String(value));
  }
  if (!query.size) return path;
  return `${path}${path.includes("?") ? "&" : "?"}${query}`;
}
