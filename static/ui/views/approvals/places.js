import { useEffect, useRef, useState } from "../../lib/preact.js";

/**
 * Gives each item a place that it keeps. New ones join at the end. One that is no longer `waiting`
 * stays, marked `gone`, so that nothing jumps under a finger, until it is removed or the places are
 * tidied, as they are whenever the tab is hidden.
 * @template {{ id: string }} Item
 * @param {Item[]} waiting
 * @param {(item: Item) => boolean} holdsWork whether tidying must spare it
 */
export function usePlaces(waiting, holdsWork) {
  const places = useRef(/** @type {Map<string, Item & { gone: boolean }>} */ (new Map())).current;
  // A reload that was already on its way may still list what has just been decided.
  const removed = useRef(/** @type {Set<string>} */ (new Set())).current;
  const [, redraw] = useState({});

  for (const place of places.values()) place.gone = true;
  for (const item of waiting) {
    if (!removed.has(item.id)) places.set(item.id, { ...item, gone: false });
  }

  /** @param {...string} ids */
  function remove(...ids) {
    for (const id of ids) {
      places.delete(id);
      removed.add(id);
    }
    redraw({});
  }

  function tidy() {
    const idle = [...places.values()].filter((place) => place.gone && !holdsWork(place));
    remove(...idle.map(({ id }) => id));
  }

  useEffect(() => {
    const tidyUnseen = () => document.hidden && tidy();
    document.addEventListener("visibilitychange", tidyUnseen);
    return () => document.removeEventListener("visibilitychange", tidyUnseen);
  }, []);

  return { places: [...places.values()], remove, tidy };
}
