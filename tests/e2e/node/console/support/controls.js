// Finding and using controls by the names that a person sees.

import { gone } from "./checks.js";

export const button = (within, name) => within.getByRole("button", { name, exact: true });

export const press = (within, name) => button(within, name).click();

export const follow = (within, name) => within.getByRole("link", { name }).click();

/** Fills the fields whose labels are the keys of `fields`, with or without "(optional)". */
export async function fill(within, fields) {
  for (const [label, value] of Object.entries(fields)) {
    const labelled = (text) => within.getByLabel(text, { exact: true });
    await labelled(label)
      .or(labelled(`${label} (optional)`))
      .fill(value);
  }
}

/** Fills in the open dialog, presses its button `name`, and waits for it to close. */
export async function answer(page, name, fields = {}) {
  const dialog = page.getByRole("dialog");
  await fill(dialog, fields);
  await press(dialog, name);
  await gone(button(dialog, name));
}
