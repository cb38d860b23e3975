// Taking things away from a page: copied text and files.

import { readFile } from "node:fs/promises";
import { press } from "./controls.js";

/** The text that is offered for copying under `label`. */
export const copyable = (page, label) =>
  page.getByRole("group", { name: label, exact: true }).locator("pre").innerText();

/** Presses a button, and gives the text of the file that it saves. */
export async function save(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFile(await download.path(), "utf8");
}

export const saveLines = async (page, name) =>
  (await save(page, name))
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
