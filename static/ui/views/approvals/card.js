import { holdCards } from "../../lib/hold.js";
import { visible } from "../../lib/invisible.js";
import { shortcut } from "../../lib/keys.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "../../lib/preact.js";
import { useStore } from "../../lib/store.js";
import { Field } from "../../parts/form.js";
import { ErrorNotice, Notice } from "../../parts/states.js";
import { toast } from "../../parts/toast.js";
import { PausedNotice } from "../chats/paused.js";
import { Byline, CardHead, Findings } from "./card-head.js";
import { Context } from "./context.js";
import { Controls, Settled } from "./controls.js";
import { decide, deskOf, isClean, isEdited, update } from "./desk.js";
import { findingsOf, isPaused } from "./findings.js";
import { bringIntoView, focusNext, isOnScreen, readOn } from "./focus.js";
import { kindOf } from "./kinds/index.js";
import { useJustMoved, useKeptHeight, useOnScreen } from "./watch.js";

/** @type {Record<string, keyof import("./controls.js").Acts | undefined>} */
const KEYS = { a: "approve", e: "edit", r: "reject", n: "note" };

const EDITOR = ".approval-editor :is(textarea, input)";
const NOTE = "[name=note]";

/** @param {EventTarget | null} target @param {string} selector */
const isWithin = (target, selector) => target instanceof Element && target.matches(selector);

/**
 * A whole card. Its keys work only while the focus is in it, so none can reach another card.
 * @param {object} props
 * @param {import("../../lib/types.js").Card} props.card
 * @param {boolean} [props.inline] it stands in its own chat or room, which says the rest
 * @param {boolean} [props.gone] it has left the list of waiting cards
 * @param {import("./card-head.js").Selection} [props.selection]
 * @param {() => void} [props.onSeen] called when its end stands still on screen
 * @param {() => void} [props.onDecided]
 * @param {() => void} [props.onDismiss]
 */
export function ApprovalCard({ card, inline, gone, selection, onSeen, onDecided, onDismiss }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const foot = useRef(/** @type {HTMLElement | null} */ (null));
  const desk = useStore(deskOf(card));
  const kind = kindOf(card, desk.choice);
  const findings = findingsOf(card, kind.line);
  const waits = card.status === "pending" && (!gone || Boolean(desk.busy));
  const paused = waits && isPaused(card);
  // In a wide font the buttons take two rows, and the outcome one.
  useKeptHeight(foot, !waits);
  const held = useJustMoved(element) || Boolean(desk.busy || desk.done);
  const selectable = selection && waits && isClean(card) ? selection : undefined;

  const seen = useOnScreen(foot).now && !held;
  useLayoutEffect(() => void (seen && onSeen?.()), [seen]);
  useEffect(() => void (!selectable && selection?.selected && selection.onChange(false)));

  const [opened, open] = useState(/** @type {{ selector: string } | null} */ (null));
  useLayoutEffect(() => {
    const input = opened && element.current?.querySelector(opened.selector);
    if (input instanceof HTMLElement) input.focus();
  }, [opened]);

  /** @param {boolean} approve */
  async function answer(approve) {
    if ((approve && paused) || kind.labels?.[approve ? "approve" : "reject"] === null) return;
    const done = await decide(card, approve);
    if (!done) return;
    toast(done);
    holdCards();
    focusNext(element.current);
    onDecided?.();
  }

  /** @type {import("./controls.js").Acts} */
  const acts = {
    approve: () => void (held || answer(true)),
    reject: () => void (held || answer(false)),
    edit() {
      update(card, { fields: desk.fields ?? kind.editor?.drafted });
      open({ selector: EDITOR });
    },
    discard: () => update(card, { fields: undefined, error: undefined }),
    note() {
      update(card, { note: desk.note ?? "" });
      open({ selector: NOTE });
    },
  };

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (!waits || event.isComposing) return;
    const inNote = isWithin(event.target, NOTE);
    if (event.key === "Escape" || (event.key === "Enter" && inNote)) {
      if (!isEdited(card)) acts.discard();
      return element.current?.focus({ preventScroll: true });
    }
    const submits = event.key === "Enter" && (event.ctrlKey || event.metaKey);
    if (submits && isWithin(event.target, EDITOR)) return answer(true);

    const key = event.shiftKey ? null : shortcut(event);
    if (key === "x") return selectable?.onChange(!selectable.selected);
    const act = key && KEYS[key];
    if (!act) return;
    event.preventDefault();
    if (!isOnScreen(element.current)) bringIntoView(element.current);
    else if (act === "approve" && !isOnScreen(foot.current)) readOn();
    else acts[act]();
  }

  /** @param {import("./kinds/index.js").Fields} changed */
  const edit = (changed) => update(card, { fields: { ...desk.fields, ...changed } });

  return html`
    <article
      class="approval card stack ${waits ? "" : "settled"}"
      aria-label=${visible(`${kind.title} ${kind.subject}`)}
      tabindex="-1"
      ref=${element}
      onKeyDown=${onKeyDown}
    >
      ${!(inline && kind.line) && html`<${CardHead} kind=${kind} selection=${selectable} />`}
      ${!inline && html`<${Context} card=${card} />`}
      <${Byline} card=${card} kind=${kind} waits=${waits} />
      ${kind.quote}
      ${kind.chooser?.inputs((choice) => update(card, { choice, error: undefined }))}
      ${
        desk.fields
          ? html`<div class="approval-editor stack">${kind.editor?.inputs(desk.fields, edit)}</div>`
          : kind.body
      }
      ${kind.extras}
      ${!waits && !desk.error && isEdited(card) && html`<${Notice} tone="warn">This card was settled without your edit.<//>`}
      <${Findings} findings=${findings} />
      ${
        desk.note !== undefined &&
        html`
        <${Field}
          label=${kind.fromPeer ? "Note to their Bot" : "Note to your Bot"}
          hint="It goes with your decision."
          name="note"
          autocomplete="off"
          value=${desk.note}
          onInput=${(/** @type {{ currentTarget: HTMLInputElement }} */ event) => update(card, { note: event.currentTarget.value })}
        />
      `
      }
      <div class="approval-foot row ${kind.labels ? "worded" : ""}" ref=${foot}>
        ${
          waits
            ? html`<${Controls} ...${{ acts, desk, paused, held }} labels=${kind.labels} editable=${Boolean(kind.editor)} edited=${isEdited(card)} />`
            : html`<${Settled} card=${card} onDismiss=${onDismiss} />`
        }
      </div>
      ${paused && !inline && html`<${PausedNotice} chat=${card.conversation} />`}
      <${ErrorNotice} error=${desk.error} />
    </article>
  `;
}
