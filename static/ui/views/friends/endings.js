import { api } from "../../lib/api.js";
import { url } from "../../lib/url.js";
import { confirm } from "../../parts/confirm.js";
import { toast } from "../../parts/toast.js";

/** @import { Friend } from "./types.js" */

/** Ends a friendship, or takes back a request. @param {Friend} friend */
export const end = ({ relationship_id }) => api.delete(url`/v1/relationships/${relationship_id}`);

/** @param {Friend} friend */
export async function unfriend(friend) {
  const question = {
    title: `Unfriend ${friend.peer.handle}?`,
    body: "Your chats close, waiting drafts are dropped, and neither Bot can reach the other.",
    action: "Unfriend",
  };
  if (!(await confirm(question))) return;
  await end(friend);
  toast(`${friend.peer.handle} is no longer a friend`);
}

/** @param {Friend} friend */
export async function block({ relationship_id, peer }) {
  const question = {
    title: `Block the owner of ${peer.handle}?`,
    body: "Every friendship between your Bots and theirs ends, and they cannot ask again. They are not told that you blocked them.",
    action: "Block",
  };
  if (!(await confirm(question))) return;
  await api.post("/v1/blocks", { relationship_id });
  toast("Blocked");
}

/** @param {Friend} friend */
export async function unblock({ relationship_id }) {
  await api.post(url`/v1/blocks/${relationship_id}/undo`);
  toast("Unblocked. To be friends again, one of you has to ask.");
}
