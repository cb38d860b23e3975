/** The members of `data` that a sentence reads. Each action has only its own. */
export interface Data {
  action: string;
  action_type: string;
  auto_approve_chat: boolean;
  banned: boolean;
  bot: string;
  bots: string[];
  body_changed: boolean;
  bot_id: string;
  capability?: string;
  chain_broken: boolean;
  code: string;
  conversation_id?: string;
  custody: string;
  decided_via: string;
  decision: string;
  edited: boolean;
  epoch: number;
  family: string;
  fields: string[];
  from: string;
  granted_bot?: string;
  grantee_bot: string;
  handle: string;
  injection_suspected: boolean;
  kid: string;
  kind: string;
  label: string;
  lead_bot: string | null;
  name: string;
  outcome: string;
  reason: string;
  relationship_id?: string;
  reply_only?: boolean;
  room_id?: string | null;
  server: string;
  status: string;
  tier: string;
  to: string;
  tool: string;
  typed_by_owner?: boolean;
  url: string;
}

export interface AuditRecord {
  seq: number;
  ts: string;
  actor: string;
  action: string;
  subject: string | null;
  data: Data;
}

export interface AuditPage {
  /** Oldest first. */
  events: AuditRecord[];
  next_before: number | null;
  chain: { ok: boolean; count: number; broken_at?: number | null };
}

/** Words for the ids in a record. */
export interface Names {
  actor: (actor: string) => string;
  bot: (id: string | null) => string;
  /** The chat, friendship or room that a record is about, if it is known. */
  place: (record: AuditRecord) => string | undefined;
}

/** `it` is the subject as a Bot, for the actions whose subject is one. */
export type Sentence = (
  data: Data,
  words: { who: string; it: string; bot: Names["bot"] },
) => string;

export interface Family {
  name: string;
  sentences: Record<string, Sentence>;
}
