import { download } from "./download.js";

/** Saves records as JSON Lines. @param {string} name @param {object[]} records */
export const downloadLines = (name, records) =>
  download(name, new Blob(records.map((record) => `${JSON.stringify(record)}\n`)));
