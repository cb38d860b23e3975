import { html, useEffect, useState } from "../lib/preact.js";
import { Button } from "./button.js";

const CONFIRM_MS = 2000;

/** A page served over plain HTTP has no `navigator.clipboard`. @param {string} text */
async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied) throw new Error("This browser would not copy it. Select the text and copy it.");
}

/** @param {{ text: string, children?: import("../lib/preact.js").Children }} props others go to Button */
export function CopyButton({ text, children = "Copy", ...rest }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), CONFIRM_MS);
    return () => clearTimeout(timer);
  }, [copied]);

  return html`
    <${Button} icon=${copied ? "check" : "copy"} onClick=${() => copy(text).then(() => setCopied(true))} ...${rest}>
      <span aria-live="polite">${copied ? "Copied" : children}</span>
    <//>
  `;
}

/** A labelled text to take elsewhere. @param {{ label: string, text: string }} props */
export const Copyable = ({ label, text }) => html`
  <div class="copyable" role="group" aria-label=${label}>
    <div class="row between">
      <span class="label">${label}</span>
      <${CopyButton} small kind="quiet" text=${text} />
    </div>
    <pre>${text}</pre>
  </div>
`;
