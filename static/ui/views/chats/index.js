import { usePages } from "../../lib/data.js";
import { html } from "../../lib/preact.js";
import { navigate } from "../../lib/router.js";
import { useAccount } from "../../lib/session.js";
import { withQuery } from "../../lib/url.js";
import { atHandle } from "../../lib/words.js";
import { Button } from "../../parts/button.js";
import { Icon } from "../../parts/icon.js";
import { Page } from "../../parts/page.js";
import { Async, Empty } from "../../parts/states.js";
import { sidesOf } from "./chat-facts.js";
import { ChatList } from "./chat-list.js";
import { NewChat } from "./new-chat.js";

/** @typedef {{ conversations: import("../../lib/types.js").ChatRow[], next_before: number | null }} ChatPage */

const PAGE = 50;

/** @param {ChatPage[]} pages */
function rows(pages) {
  const chats = pages.flatMap(({ conversations }) => conversations);
  if (chats.length > 0) return html`<${ChatList} chats=${chats} />`;
  return html`
    <${Empty} icon="chats" title="No chats yet">
      <p>Ask your assistant to write to a friend, or start a chat yourself.</p>
    <//>
  `;
}

/** @param {import("../../lib/router.js").ViewProps} props */
export default function Chats({ query }) {
  const { bots } = useAccount();
  const peer = query.get("peer");
  /** @param {true | null} open */
  const setStarting = (open) =>
    navigate(withQuery("#/chats", { peer, new: open }), { replace: true });
  /** @type {ReturnType<typeof usePages<ChatPage>>} */
  const loaded = usePages(withQuery("/v1/conversations", { order: "activity", limit: PAGE, peer }));
  const first = loaded.data?.[0].conversations[0];

  return html`
    <${Page}
      title=${peer && first ? `Chats with ${atHandle(sidesOf(first, bots).other.handle)}` : "Chats"}
      back=${peer && { href: "#/chats", label: "All chats" }}
      actions=${html`
        <a class="button quiet small phone-only" href="#/search" aria-label="Search"><${Icon} name="search" /></a>
        <${Button} kind="primary" small icon="plus" onClick=${() => setStarting(true)}>New chat<//>
      `}
    >
      <${Async} of=${loaded}>${rows}<//>
      ${loaded.loadOlder && html`<${Button} onClick=${loaded.loadOlder}>Show older chats<//>`}
      ${query.has("new") && html`<${NewChat} peer=${peer} onClose=${() => setStarting(null)} />`}
    <//>
  `;
}
