import { useLayoutEffect } from "./preact.js";

/**
 * The letter of a single-key shortcut, or null if the key is meant for a field, a dialog or the
 * browser, or is only being held down.
 * @param {KeyboardEvent} event
 */
export function shortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.isComposing)
    return null;
  const typing = "textarea, select, dialog *, input:not([type=checkbox])";
  if (event.target instanceof Element && event.target.matches(typing)) return null;
  return event.key.toLowerCase();
}

/** Listens to the keys of the whole page. @param {(key: string, event: KeyboardEvent) => void} onKey */
export function useShortcuts(onKey) {
  useLayoutEffect(() => {
    /** @param {KeyboardEvent} event */
    function listen(event) {
      const key = shortcut(event);
      if (key) onKey(key, event);
    }
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, [onKey]);
}
