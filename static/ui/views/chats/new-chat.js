import { useData } from "../../lib/data.js";
import { visible } from "../../lib/invisible.js";
import { html } from "../../lib/preact.js";
import { navigate } from "../../lib/router.js";
import { useAccount } from "../../lib/session.js";
import { url } from "../../lib/url.js";
import { atHandle } from "../../lib/words.js";
import { Button } from "../../parts/button.js";
import { MAX_LINE_LENGTH } from "../../parts/composer.js";
import { Dialog } from "../../parts/dialog.js";
import { Field, Form } from "../../parts/form.js";
import { Async } from "../../parts/states.js";
import { sendToFriend } from "./send.js";

/** @import { PublicBot, Relationship } from "../../lib/types.js" */

/** @param {PublicBot} bot @param {string | null} name its id or handle */
const isNamed = (bot, name) =>
  name === bot.bot_id || atHandle(name ?? "").toLowerCase() === atHandle(bot.handle);

/** @param {{ friends: Relationship[], peer: string | null, onClose: () => void }} props */
function FirstLine({ friends, peer, onClose }) {
  const { bots } = useAccount();
  const choices = friends.flatMap((friend) => {
    const own = bots.find(({ id }) => id === friend.my_bot_id);
    const canChat = friend.status === "active" && !friend.paused && !friend.server;
    return canChat && own?.custodial && own.status === "active" ? { ...friend, own } : [];
  });

  /** @param {import("../../parts/form.js").Values} values */
  async function start(values) {
    const [from_bot_id, to] = values.text("pair").split(" ");
    const { conversation_id } = await sendToFriend({ from_bot_id, to, text: values.text("text") });
    navigate(url`#/chat/${conversation_id}`, { replace: true });
  }

  if (choices.length === 0) {
    return html`
      <p>To write yourself, you need a friend of a Bot whose key the server keeps.</p>
      <div class="actions row">
        <${Button} onClick=${onClose}>Cancel<//>
        <a class="button primary" href="#/invites">Invite a friend</a>
      </div>
    `;
  }
  // The line leaves at once, so no friend is chosen merely by being first in the list.
  return html`
    <${Form} submit="Start chat" onSubmit=${start} onCancel=${onClose}>
      <${Field} label="To" name="pair" as="select" required>
        ${(peer || choices.length > 1) && html`<option value="">Choose a friend</option>`}
        ${choices.map(
          ({ relationship_id, peer: friend, own }) => html`
            <option key=${relationship_id} value="${own.id} ${friend.bot_id}" defaultSelected=${isNamed(friend, peer)}>
              ${atHandle(friend.handle)} (${visible(friend.display_name)})${bots.length > 1 && `, as ${atHandle(own.handle)}`}
            </option>
          `,
        )}
      <//>
      <${Field} label="Message" name="text" as="textarea" maxlength=${MAX_LINE_LENGTH} required />
    <//>
  `;
}

/** @param {{ peer: string | null, onClose: () => void }} props */
export function NewChat({ peer, onClose }) {
  /** @type {import("../../lib/data.js").Loaded<{ relationships: Relationship[] }>} */
  const loaded = useData("/v1/relationships", { live: false });
  const friends = loaded.data?.relationships;
  return html`
    <${Dialog} title="New chat" onClose=${onClose}>
      ${friends ? html`<${FirstLine} friends=${friends} peer=${peer} onClose=${onClose} />` : html`<${Async} of=${loaded} />`}
    <//>
  `;
}
