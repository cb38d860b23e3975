// Why a card deserves a closer look.

import { findInvisible } from "../../lib/invisible.js";

/** @import { Card, Payload } from "../../lib/types.js" */

const INJECTION = "reads like instructions to a Bot";

/** @param {Card} card @returns {import("../../lib/segments.js").Highlight[]} */
export const highlightsOf = ({ risk_flags, injection_spans = [] }) => [
  ...risk_flags.flatMap(({ label, spans }) => spans.map((span) => ({ ...span, label }))),
  ...injection_spans.map((span) => ({ ...span, label: INJECTION })),
];

/** @param {Card} card @param {Payload} [line] @returns {string[]} */
export function findingsOf(card, line) {
  const findings = card.risk_flags.map(({ label }) => label);
  if (card.injection_spans?.length || card.hold_reason === "policy") findings.push(INJECTION);
  if (line && findInvisible(line.text + JSON.stringify(line.structured ?? "")).length > 0)
    findings.push("invisible characters");
  if (line?.attachments?.length) findings.push("files, whose contents are not screened");
  return [...new Set(findings)];
}

/** A card in a paused chat cannot be approved until the chat resumes. @param {Card} card */
export const isPaused = (card) => card.conversation?.status.startsWith("paused") ?? false;
