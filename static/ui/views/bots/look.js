import { useAction } from "../../lib/action.js";
import { html, useRef } from "../../lib/preact.js";
import { Avatar } from "../../parts/avatar.js";
import { Button } from "../../parts/button.js";
import { Field } from "../../parts/form.js";
import { ErrorNotice } from "../../parts/states.js";

/** @import { Look, OwnBot } from "../../lib/types.js" */
/** @typedef {{ currentTarget: HTMLInputElement }} Input */

/** Sharp on a dense screen, and within the server's 64 KiB even as a PNG of noise. */
const SIDE = 96;

/** The middle square of a picture, as a data URL. @param {File} file */
async function thumbnail(file) {
  const picture = await createImageBitmap(file).catch((cause) => {
    throw new Error("That file is not a picture that this browser can read.", { cause });
  });
  const { width, height } = picture;
  const scale = SIDE / Math.min(width, height);
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  const [wide, high] = [width * scale, height * scale];
  canvas.getContext("2d")?.drawImage(picture, (SIDE - wide) / 2, (SIDE - high) / 2, wide, high);
  return canvas.toDataURL("image/png");
}

/** @param {{ bot: OwnBot, onChange: (change: Look) => void }} props */
export function LookPicker({ bot, onChange }) {
  const picker = useRef(/** @type {HTMLInputElement | null} */ (null));
  const upload = useAction(async (/** @type {Input} */ { currentTarget }) => {
    const file = currentTarget.files?.[0];
    // Emptied, so that choosing the same file again is a change.
    currentTarget.value = "";
    if (file) onChange({ avatar: await thumbnail(file), avatar_kind: "image" });
  });

  /** @param {Input} event */
  function typeEmoji({ currentTarget }) {
    const avatar = currentTarget.value.trim() || null;
    onChange({ avatar, avatar_kind: avatar ? "emoji" : null });
  }

  /** @param {Input} event */
  const pickColor = ({ currentTarget }) => onChange({ color: currentTarget.value });
  const reset = () => onChange({ avatar: null, avatar_kind: null, color: null });

  return html`
    <div class="look" role="group" aria-label="Look">
      <${Avatar} bot=${bot} />
      <${Field} label="Emoji" value=${bot.avatar_kind === "emoji" ? bot.avatar : ""} onInput=${typeEmoji} autocomplete="off" />
      <${Field} label="Colour" type="color" value=${bot.color ?? "#808080"} onInput=${pickColor} />
      <div class="row">
        <input ref=${picker} type="file" accept="image/*" hidden onChange=${upload.run} />
        <${Button} onClick=${() => picker.current?.click()}>Choose a picture<//>
        <${Button} kind="quiet" onClick=${reset}>Reset look<//>
      </div>
    </div>
    <${ErrorNotice} error=${upload.error} />
  `;
}
