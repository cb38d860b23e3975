// Finding cards on a page, and asking the server what became of them.

export const cardWith = (page, text) => page.getByRole("article").filter({ hasText: text });

/** Waits until a card that has just appeared or moved takes keys. */
export const settled = (card) =>
  card.getByRole("button", { name: /^Approve/, disabled: false }).waitFor();

export const statusOf = async (person, { approval_id }) =>
  (await person.owner.get(`/v1/approvals/${approval_id}`)).status;

/** The texts that have reached `person` in a chat, in the order in which they were drafted. */
export async function received(person, chatId) {
  const { messages } = await person.owner.get(`/v1/conversations/${chatId}`);
  return messages.flatMap(({ untrusted_content }) => untrusted_content?.text ?? []);
}
