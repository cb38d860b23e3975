// Times, as the owner's clock shows them.

import { useEffect, useState } from "./preact.js";
import { count } from "./words.js";

/** @typedef {string | number | Date} Moment */

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** The words are always English; the order of the date and the clock follow the browser's English. */
const locale = navigator.languages.find((tag) => /^en(-[A-Z]{2})?$/.test(tag)) ?? "en-GB";

export const browserZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
let zone = browserZone;

/** A zone that this browser does not know falls back to UTC. @param {string} name */
export function setZone(name) {
  try {
    zone = new Intl.DateTimeFormat(locale, { timeZone: name }).resolvedOptions().timeZone;
  } catch {
    zone = "UTC";
  }
}

/** @type {Map<string, Intl.DateTimeFormat>} */
const formats = new Map();

/** Making a format costs far more than using one. @param {Intl.DateTimeFormatOptions} options */
function format(options, language = locale) {
  const key = JSON.stringify([language, zone, options]);
  const known =
    formats.get(key) ?? new Intl.DateTimeFormat(language, { ...options, timeZone: zone });
  formats.set(key, known);
  return known;
}

/** The value for a `datetime-local` input: "2027-01-05T09:30". @param {Moment} moment */
export function toWallClock(moment) {
  const swedishIsIso = format({ dateStyle: "short", timeStyle: "short" }, "sv-SE");
  return swedishIsIso.format(new Date(moment)).replace(" ", "T");
}

/** The instant at which the owner's clock shows a `datetime-local` value. @param {string} wall */
export function fromWallClock(wall) {
  const asUtc = Date.parse(`${wall}Z`);
  const offsetAt = (/** @type {number} */ ms) => Date.parse(`${toWallClock(ms)}Z`) - ms;
  // The first guess can fall on the other side of a change to summer time.
  return new Date(asUtc - offsetAt(asUtc - offsetAt(asUtc))).toISOString();
}

/** "2027-01-05" @param {Moment} moment */
export const dayKey = (moment) => toWallClock(moment).slice(0, 10);

/** @type {Intl.DateTimeFormatOptions} */
const CLOCK = { hour: "numeric", minute: "2-digit" };

/** @param {Moment} moment @returns {Intl.DateTimeFormatOptions} */
function dateParts(moment) {
  const thisYear = dayKey(moment).slice(0, 4) === dayKey(Date.now()).slice(0, 4);
  return {
    weekday: "short",
    day: "numeric",
    month: "short",
    year: thisYear ? undefined : "numeric",
  };
}

/** "9:30" @param {Moment} moment */
export const formatTime = (moment) => format(CLOCK).format(new Date(moment));

/** "Tue 5 Jan" @param {Moment} moment */
export const formatDate = (moment) => format(dateParts(moment)).format(new Date(moment));

/** "Tue 5 Jan, 9:30" @param {Moment} moment */
export const formatDateTime = (moment) => `${formatDate(moment)}, ${formatTime(moment)}`;

/** "9:30 – 10:00", with the date of an end on another day. @param {Moment} start @param {Moment} end */
export function formatHours(start, end) {
  const until = dayKey(start) === dayKey(end) ? formatTime(end) : formatDateTime(end);
  return `${formatTime(start)} – ${until}`;
}

/** "Tue 5 Jan, 9:30 – 10:00" @param {Moment} start @param {Moment} end */
export const formatRange = (start, end) => `${formatDate(start)}, ${formatHours(start, end)}`;

/** The time if it is today, and otherwise the date too. @param {Moment} moment */
export const formatWhen = (moment) =>
  dayKey(moment) === dayKey(Date.now()) ? formatTime(moment) : formatDateTime(moment);

/** "40 seconds", "5 minutes", "23 hours", "3 days" @param {number} ms */
export function duration(ms) {
  if (ms < MINUTE) return count(Math.max(1, Math.ceil(ms / 1000)), "second");
  if (ms < HOUR) return count(Math.ceil(ms / MINUTE), "minute");
  if (ms < 2 * DAY) return count(Math.round(ms / HOUR), "hour");
  return count(Math.round(ms / DAY), "day");
}

/** "just now", "5 minutes ago", "in 3 days" @param {Moment} moment */
export function relative(moment, now = Date.now()) {
  const ahead = new Date(moment).getTime() - now;
  if (ahead > MINUTE) return `in ${duration(ahead)}`;
  return ahead > -MINUTE ? "just now" : `${duration(-ahead)} ago`;
}

/** The time, redrawn often enough for labels that count minutes. */
export function useNow(everyMs = 20_000) {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}
