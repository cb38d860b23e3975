// The focus says which card the keys are for.

import { holdCards } from "../../lib/hold.js";

const CARD = ".approval";

/** @param {Element | null} element */
export function isOnScreen(element) {
  const box = element?.getBoundingClientRect();
  return box !== undefined && box.bottom > 0 && box.top < innerHeight;
}

/** The key that shows a card must not, doubled, also decide it. @param {Element | null} card */
export function bringIntoView(card) {
  card?.scrollIntoView({ block: "nearest" });
  holdCards();
}

/** Shows the next screenful of a card that is too long for one. */
export function readOn() {
  scrollBy(0, innerHeight * 0.75);
  holdCards();
}

const allCards = () =>
  [...document.querySelectorAll(CARD)].filter((it) => it instanceof HTMLElement);

/** Focuses the card after or before the focused one, or else the first on screen. @param {1 | -1} step */
function stepFocus(step) {
  const cards = allCards();
  const current = cards.findIndex((card) => card.matches(":focus-within"));
  const next = current < 0 ? (cards.find(isOnScreen) ?? cards[0]) : cards[current + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

/**
 * Hands the focus on from a card that has been decided, unless the owner has already moved it.
 * It never goes back to a card that was passed over.
 * @param {HTMLElement | null} decided
 */
export function focusNext(decided) {
  if (!decided?.matches(":focus-within")) return;
  const cards = allCards();
  const next = cards.slice(cards.indexOf(decided) + 1).find((card) => !card.matches(".settled"));
  if (!next) return;
  next.focus({ preventScroll: true });
  // By the next frame the decided card has gone, and this one has taken its place.
  requestAnimationFrame(() => next.scrollIntoView({ block: "nearest" }));
}

/** @param {string} key */
export function stepOnKey(key) {
  if (key === "j") stepFocus(1);
  if (key === "k") stepFocus(-1);
}
