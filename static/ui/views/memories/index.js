import { html, useEffect, useState } from "../../lib/preact.js";
import { withQuery } from "../../lib/url.js";
import { Field } from "../../parts/form.js";
import { Page, Section } from "../../parts/page.js";
import { PagedList } from "../../parts/paged-list.js";
import { Empty } from "../../parts/states.js";
import { facts } from "../approvals/kinds/pieces.js";
import { MemoryRow, NewMemory } from "./memory.js";
import { TIERS, tierName } from "./tiers.js";

const PAGE = 50;
const TYPING_PAUSE_MS = 250;

/** @param {import("./memory.js").Memory} memory */
const row = (memory) => html`<${MemoryRow} key=${memory.memory_id} memory=${memory} />`;

/** @param {(value: string) => void} set */
const into = (set) => (/** @type {{ currentTarget: HTMLInputElement }} */ event) =>
  set(event.currentTarget.value.trim());

export default function Memories() {
  const [typed, setTyped] = useState("");
  const [q, setQ] = useState("");
  const [tier, setTier] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setQ(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  const tiers = Object.keys(TIERS);
  return html`
    <${Page} title="Memories" intro="What you and your assistant keep here. A memory's tier says whether it may leave." actions=${html`<${NewMemory} />`}>
      <div class="columns">
        <${Field} type="search" label="Search memories" maxlength="500" onInput=${into(setTyped)} />
        <${Field} as="select" label="Show" onChange=${into(setTier)}>
          <option value="">Every tier</option>
          ${tiers.map((it) => html`<option value=${it}>${tierName(it)}</option>`)}
        <//>
      </div>
      <${PagedList} path=${withQuery("/v1/memories", { q, tier, limit: PAGE })} name="memories" row=${row}>
        <${Empty} icon="memories" title=${q || tier ? "No memory matches" : "No memories yet"}>
          <p>${q || tier ? "Try other words, or another tier." : "Add one, or ask your assistant to remember something."}</p>
        <//>
      <//>
      <${Section} title="The tiers" intro="The screen finds a memory's own words. It cannot find a paraphrase.">
        <div class="card">${facts(Object.fromEntries(tiers.map((it) => [tierName(it), TIERS[it].means])))}</div>
      <//>
    <//>
  `;
}
