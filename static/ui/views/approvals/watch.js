// Where a card is on the screen, and whether it has been there long enough to be meant.

import { onHold } from "../../lib/hold.js";
import { useEffect, useLayoutEffect, useRef, useState } from "../../lib/preact.js";

/** @typedef {{ current: HTMLElement | null }} ElementRef */

/** Longer than a double tap, and than it takes to notice that the page has changed. */
const SETTLE_MS = 450;

/** True for a moment after mounting, and after each call of `restart`. */
export function useSettling() {
  const [round, setRound] = useState(1);
  const [settled, setSettled] = useState(0);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(round), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [round]);
  return { settling: settled !== round, restart: () => setRound((now) => now + 1) };
}

/**
 * True for a moment after the element appears or the page moves it. A tap or key in that moment was
 * meant for whatever was there before.
 * @param {ElementRef} element
 */
export function useJustMoved(element) {
  const { settling, restart } = useSettling();
  const lastTop = useRef(0);

  const top = () => element.current?.getBoundingClientRect().top ?? 0;
  /** Scrolling is the owner's own doing. */
  const remember = () => void (lastTop.current = top());

  function compare() {
    if (Math.abs(top() - lastTop.current) > 1) restart();
    remember();
  }

  useLayoutEffect(compare);
  useLayoutEffect(() => onHold(restart), []);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(compare);
    observer.observe(element.current?.closest(".page") ?? document.body);
    addEventListener("scroll", remember);
    return () => {
      observer.disconnect();
      removeEventListener("scroll", remember);
    };
  }, []);

  return settling;
}

/**
 * Once `isKept`, the element gets no shorter than it was, so that nothing below it jumps.
 * @param {ElementRef} element @param {boolean} isKept
 */
export function useKeptHeight(element, isKept) {
  const height = useRef(0);
  useLayoutEffect(() => {
    if (!element.current) return;
    element.current.style.minHeight = isKept && height.current ? `${height.current}px` : "";
    if (!isKept) height.current = element.current.getBoundingClientRect().height;
  });
}

/** @param {ElementRef} element @param {string} [rootMargin] */
export function useOnScreen(element, rootMargin) {
  const [state, setState] = useState({ now: false, ever: false });
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        const now = entries[entries.length - 1].isIntersecting;
        setState(({ ever }) => ({ now, ever: ever || now }));
      },
      { rootMargin },
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return state;
}
