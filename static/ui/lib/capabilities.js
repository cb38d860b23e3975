// What a friend may be allowed, in plain words.

import { count } from "./words.js";

/** @import { Scope } from "./types.js" */

/** @type {Record<string, { name: string, hint: string }>} */
export const CAPABILITIES = {
  "chat.public": { name: "Send messages", hint: "Write to the Bot" },
  "profile.read": { name: "See the profile", hint: "The Bot's name and description" },
  "calendar.freebusy.read": { name: "See busy times", hint: "When, but never with what" },
  "calendar.book": { name: "Hold meeting slots", hint: "Until the invitation is answered" },
};

/** Every friendship starts with these. */
export const DEFAULT_CAPABILITIES = ["chat.public", "profile.read"];

/** The one capability that has a scope. */
export const BUSY_TIMES = "calendar.freebusy.read";

/** The server's terms for a grant that names none. */
export const USUAL_TERMS = { days: 90, window_days: 14, from: "09:00", until: "18:00" };

/** @param {string} capability */
export const capabilityName = (capability) => CAPABILITIES[capability]?.name ?? capability;

/**
 * "14 days ahead, 09:00–18:00", or "" for no scope. A part that is left out has no limit.
 * @param {Scope | null | undefined} scope
 */
export function scopeText(scope) {
  if (!scope?.window_days && !scope?.hours) return "";
  const days = scope.window_days ? count(scope.window_days, "day") : "any number of days";
  return `${days} ahead, ${scope.hours?.replace("-", "–") ?? "at all hours"}`;
}
