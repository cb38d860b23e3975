import { usePages } from "../../lib/data.js";
import { html } from "../../lib/preact.js";
import { useAccount } from "../../lib/session.js";
import { useTodo } from "../../lib/todo.js";
import { url } from "../../lib/url.js";
import { atHandle } from "../../lib/words.js";
import { Badge } from "../../parts/badge.js";
import { Page } from "../../parts/page.js";
import { PeerText } from "../../parts/peer-text.js";
import { Async, Empty } from "../../parts/states.js";
import { Thread } from "../../parts/thread.js";
import { TimeLeft } from "../../parts/time.js";
import { Drafts } from "../approvals/drafts.js";
import { sidesOf, statusOf, topicOf } from "./chat-facts.js";
import { ChatFoot } from "./chat-foot.js";
import { CloseChat } from "./close-chat.js";
import { ChatLine, Meetings } from "./lines.js";

/** @import { Card, PublicBot, Transcript } from "../../lib/types.js" */

const PAGE = 50;
const BACK = { href: "#/chats", label: "Chats" };

/** @param {{ chat: Transcript, other: PublicBot }} props */
function About({ chat, other }) {
  const closed = chat.status === "closed";
  const ending = closed && statusOf(chat);
  const topic = topicOf(chat.intent);
  return html`
    <p class="hint">
      ${atHandle(other.handle)} · <${PeerText} text=${other.owner_display_name} />${" · "}
      ${ending ? html`<${Badge} tone=${ending.tone}>${ending.text}<//>` : html`<${TimeLeft} until=${chat.expires_at} />`}
    </p>
    ${topic && html`<p class="hint">Topic: <${PeerText} text=${topic} /></p>`}
  `;
}

/** @param {import("../../lib/router.js").ViewProps} props */
export default function Chat({ params: { id } }) {
  const { bots } = useAccount();
  /** @type {ReturnType<typeof usePages<Transcript>>} */
  const loaded = usePages(url`/v1/conversations/${id}?limit=${PAGE}`);
  const belongs = (/** @type {Card} */ card) => card.conversation_id === id;
  const lastDraft = useTodo().data?.cards.findLast(belongs);

  if (!loaded.data) return html`<${Page} title="Chat" back=${BACK}><${Async} of=${loaded} /><//>`;
  const [chat] = loaded.data;
  const { own, other } = sidesOf(chat, bots);
  const lines = loaded.data
    .toReversed()
    .flatMap(({ messages }) => messages)
    .filter(({ status }) => status !== "pending_approval");

  return html`
    <${Page}
      title=${other.display_name}
      back=${BACK}
      intro=${html`<${About} chat=${chat} other=${other} />`}
      actions=${chat.status !== "closed" && html`<${CloseChat} id=${id} />`}
    >
      ${lines.length === 0 && !lastDraft && html`<${Empty} icon="chats" title="Nothing has been sent yet" />`}
      <${Thread} label="Lines" loadOlder=${loaded.loadOlder} last="${lines.at(-1)?.message_id} ${lastDraft?.approval_id}">
        ${lines.map((line) => html`<${ChatLine} key=${line.message_id} line=${line} own=${own} />`)}
      <//>
      <${Meetings} actions=${chat.actions} />
      <${Drafts} belongs=${belongs} />
      <${ChatFoot} chat=${chat} />
    <//>
  `;
}
