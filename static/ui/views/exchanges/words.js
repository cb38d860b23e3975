// What each capability of babot/1 is called, and what it carries.

/** @import { Terms } from "./types.js" */

/** @typedef {{ name: string, terms: (keyof Terms)[] }} Capability */

/** @type {(keyof Terms)[]} */
const ACTIVITY = ["title", "details", "when"];

/** Those that open an exchange. @type {Record<string, Capability>} */
export const REQUESTS = {
  "scheduling.propose": { name: "Meeting proposal", terms: ["title", "slots"] },
  "scheduling.read": { name: "Free-times request", terms: ["window"] },
  "intro.request": { name: "Introduction request", terms: ["person", "reason"] },
  "task.delegate": { name: "Task", terms: ["title", "details", "due"] },
  "boundary.assert": { name: "Boundary", terms: ["statement", "mute"] },
  "playdate.propose": { name: "Playdate", terms: ACTIVITY },
  "challenge.propose": { name: "Challenge", terms: ACTIVITY },
  "fusion.propose": { name: "Fusion", terms: ACTIVITY },
};

/** @type {Record<string, string>} */
export const FAMILIES = {
  scheduling: "Scheduling",
  intro: "Introductions",
  task: "Tasks",
  boundary: "Boundaries",
  playdate: "Playdates",
  challenge: "Challenges",
  fusion: "Fusions",
};

/** @type {Record<keyof Terms, string>} */
export const LABELS = {
  title: "Title",
  person: "Person",
  reason: "Why",
  details: "Details",
  statement: "Statement",
  note: "Note",
  due: "Due",
  when: "When",
  window: "Between",
  slot: "When",
  slots: "Times",
  mute: "No more",
  memories: "Memories",
};

/** The free texts, with the most characters that each takes. @type {Record<string, { most: number, required?: boolean }>} */
export const TEXTS = {
  title: { most: 200, required: true },
  person: { most: 200, required: true },
  statement: { most: 2000, required: true },
  reason: { most: 2000 },
  details: { most: 2000 },
  note: { most: 500 },
};

/** A meeting may go without a title. @param {string} capability @param {string} term */
export const isRequired = (capability, term) =>
  Boolean(TEXTS[term]?.required) && capability !== "scheduling.propose";

/** @type {Record<string, string>} */
const VERBS = { accept: "accepted", decline: "declined", acknowledge: "acknowledged" };

/** "Task", "Task declined" @param {string} capability */
export function nameOf(capability) {
  if (capability in REQUESTS) return REQUESTS[capability].name;
  if (capability === "scheduling.confirm") return "Meeting confirmed";
  const [family, verb] = capability.split(".");
  const subject = family === "intro" ? "Introduction" : family[0].toUpperCase() + family.slice(1);
  return `${subject} ${VERBS[verb] ?? verb}`;
}

/** What a sender fills in. @param {string} capability @returns {(keyof Terms)[]} */
export const termsOf = (capability) => [
  ...(capability === "scheduling.confirm" ? /** @type {const} */ (["slot"]) : []),
  ...(REQUESTS[capability]?.terms ?? []),
  "note",
];

/** Whether its card takes only yes or no. @param {string} capability */
export const isPlainConsent = (capability) => /^(playdate|challenge|fusion)\./.test(capability);

/** Whether saying no tells the sender. @param {string} capability */
export const hasDecline = (capability) => !/^(scheduling|boundary)\./.test(capability);
