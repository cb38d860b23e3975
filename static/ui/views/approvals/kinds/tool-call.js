// A sensitive call at a Bot's own MCP endpoint.

import { html } from "../../../lib/preact.js";
import { formatRange } from "../../../lib/time.js";
import { TOOLS } from "../../bots/tool-names.js";
import { Untrusted } from "../../exchanges/letter.js";
import { facts, groupParty, prose } from "./pieces.js";

/** @param {import("../../../lib/types.js").ToolCallCard} card @returns {import("./index.js").Kind} */
export function toolCall({ tool_call: { tool, label, untrusted_content }, status }) {
  const { query, text, title, start, end, note } = untrusted_content;
  const rows = {
    Question: prose(query),
    Message: prose(text),
    Title: prose(title),
    When: start && end && formatRange(start, end),
    Note: prose(note),
  };
  const detail = "Whoever holds the access token with this label";
  return {
    ...groupParty("Outside call from", { icon: "bots", name: label, detail }),
    byline: "Asked of",
    approved: "Allowed once",
    rejected: "Refused",
    labels: { approve: "Allow once", reject: "Refuse", note: "Note to Bot" },
    body: html`
      <p><strong>${TOOLS[tool].name}.</strong> ${TOOLS[tool].does}</p>
      <${Untrusted}>${Object.values(rows).some(Boolean) && facts(rows)}<//>
    `,
    extras:
      status === "pending" &&
      html`<p class="hint">Once you allow it, the caller can run this very call one time.</p>`,
  };
}
