import { asError } from "./errors.js";
import { useRef, useState } from "./preact.js";

/**
 * Runs one thing at a time, and keeps its failure for display.
 * @template {unknown[]} Args
 * @param {(...args: Args) => unknown} act
 */
export function useAction(act) {
  const [state, setState] = useState(
    /** @type {{ busy: boolean, error?: Error }} */ ({ busy: false }),
  );
  // State changes only with the next render, which a double click can beat.
  const running = useRef(false);

  /** @param {Args} args @returns {Promise<boolean>} whether it ran and succeeded */
  async function run(...args) {
    if (running.current) return false;
    running.current = true;
    setState({ busy: true });
    try {
      await act(...args);
      setState({ busy: false });
      return true;
    } catch (thrown) {
      setState({ busy: false, error: asError(thrown) });
      return false;
    } finally {
      running.current = false;
    }
  }

  return { ...state, run };
}
