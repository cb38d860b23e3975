import { html } from "../lib/preact.js";
import { atHandle } from "../lib/words.js";
import { PeerText } from "./peer-text.js";

/** @typedef {import("../lib/types.js").Look & { handle: string, display_name?: string | null }} Face */

const INLINE_IMAGE = /^data:image\/(png|jpeg|webp);base64,/;

/** The same handle always gets the same hue. @param {string} handle */
const hueOf = (handle) =>
  [...atHandle(handle)].reduce((hue, letter) => (hue * 31 + letter.charCodeAt(0)) % 360, 0);

/** @param {Face} bot */
function portrait({ avatar, avatar_kind, display_name, handle }) {
  if (avatar && INLINE_IMAGE.test(avatar)) return html`<img src=${avatar} alt="" />`;
  if (avatar_kind === "emoji") return avatar;
  return /[\p{L}\p{N}]/u.exec(`${display_name ?? ""}${handle}`)?.[0].toUpperCase();
}

/** @param {{ bot: Face }} props */
export function Avatar({ bot }) {
  const tint = bot.color ?? `hsl(${hueOf(bot.handle)} 70% 50%)`;
  return html`
    <span class="avatar" style=${{ "--tint": tint }} aria-hidden="true">
      ${portrait(bot)}
    </span>
  `;
}

/**
 * A Bot's face and name, over its handle: the one name that nobody else can take.
 * @param {{ bot: Face & { owner_display_name?: string }, children?: import("../lib/preact.js").Children }} props
 */
export const BotLabel = ({ bot, children }) => html`
  <span class="bot-label">
    <${Avatar} bot=${bot} />
    <span class="grow">
      <span class="bot-name"><strong><${PeerText} text=${bot.display_name} /></strong>${children}</span>
      <span class="hint">
        ${atHandle(bot.handle)}
        ${bot.owner_display_name && html` · <${PeerText} text=${bot.owner_display_name} />`}
      </span>
    </span>
  </span>
`;
