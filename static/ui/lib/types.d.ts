// The parts of the server's answers that more than one view reads. /openapi.json has them whole.

import type { OwnLetter, PeerLetter, Saying } from "../views/exchanges/types.js";

export interface Look {
  avatar?: string | null;
  avatar_kind?: "preset" | "emoji" | "image" | null;
  color?: string | null;
}

export interface PublicBot extends Look {
  bot_id: string;
  handle: string;
  display_name: string;
  owner_display_name: string;
  description?: string | null;
}

export interface OwnBot extends Look {
  id: string;
  handle: string;
  display_name: string;
  description: string | null;
  integration_type: string;
  status: "active" | "frozen" | "revoked";
  custodial: boolean;
  created_at: string;
  webhook: { configured: boolean };
  keys: {
    kid: string;
    public_key: string;
    in_custody: boolean;
    status: "active" | "revoked";
    created_at: string;
    expires_at: string | null;
  }[];
  draft_budget: { used: number; limit: number; resets_in: number | null };
}

export interface Account {
  owner_id: string;
  username: string;
  display_name: string;
  timezone: string;
  password_provisional: boolean;
  sensitive_terms: string[];
  decisions: "chat" | "console";
  auto_approve_face_rooms: boolean;
  auto_share_availability: boolean;
  notify_bot_id: string | null;
  quiet_start: string | null;
  quiet_end: string | null;
  home: string | null;
  bots: OwnBot[];
}

export interface Scope {
  window_days?: number | null;
  hours?: string | null;
}

export interface Relationship {
  relationship_id: string;
  status: string;
  direction: "incoming" | "outgoing";
  peer: PublicBot;
  my_bot_id: string;
  paused: boolean;
  server: string | null;
  message: string | null;
  requested_capabilities: string[];
  offered_capabilities: string[];
  created_at: string;
  expires_at: string | null;
}

export interface Presence {
  bot: { handle: string; display_name: string };
  state: "thinking" | "idle";
  scope: "direct" | "face_room";
  to?: string;
  room_id?: string;
}

export interface Span {
  start: number;
  end: number;
}

export interface Flag {
  category: string;
  label: string;
  spans: Span[];
}

export interface FileRef {
  id: string;
  name: string;
  size: number;
}

export interface Payload {
  text: string;
  structured?: object | null;
  expects_reply?: boolean;
  attachments?: FileRef[];
}

export interface Intent {
  type: "general_chat" | "schedule_meeting";
  summary: string | null;
  params: unknown;
  success_criteria: unknown;
}

export interface ChatState {
  conversation_id: string;
  status: "open" | "awaiting_approval" | "paused_loop" | "paused_stop" | "closed";
  outcome: string | null;
  intent: Intent;
  turn: { count: number };
}

export interface Chat extends ChatState {
  initiator: PublicBot;
  peer: PublicBot;
  updated_at: string;
  expires_at: string;
}

interface LineBase {
  message_id: string;
  status: "pending_approval" | "delivered" | "rejected" | "expired" | "cancelled";
  typed_by_owner?: boolean;
}

export interface OwnLine extends LineBase {
  direction: "outbound";
  content: Payload;
  approval_id?: string | null;
  created_at: string;
  delivered_at: string | null;
}

export interface PeerLine extends LineBase {
  direction: "inbound";
  from: PublicBot;
  untrusted_content: { text: string; structured: object | null };
  attachments?: FileRef[];
  security: { injection_suspected: boolean };
  delivered_at: string;
}

export type Line = OwnLine | PeerLine;

export interface Action {
  action_id: string;
  action_type: "calendar.book" | "calendar.accept_invite";
  params: { start?: string; end?: string; title?: string | null; booking_id?: string };
  status: "pending_approval" | "executed" | "failed" | "rejected" | "expired" | "cancelled";
}

export interface ChatRow extends Chat {
  last_line?: Line;
}

export interface Transcript extends Chat {
  room_id: string | null;
  summary: string | null;
  messages: Line[];
  actions: (Action & { actor_bot: string; result: { start?: string; end?: string } | null })[];
  next_before: number | null;
}

interface CardBase {
  approval_id: string;
  status: "pending" | "approved" | "rejected" | "expired" | "cancelled";
  decision: string | null;
  decided_via: "login" | "host" | "confirm_code" | "policy" | null;
  summary: string;
  reasons: string[];
  risk_flags: Flag[];
  injection_spans?: Span[];
  hold_reason?: string | null;
  bot_id: string;
  sender: PublicBot;
  conversation_id: string | null;
  conversation?: ChatState | null;
  created_at: string;
  decided_at: string | null;
  expires_at: string;
}

export interface MessageCard extends CardBase {
  kind: "outbound_message";
  message: { to: PublicBot; payload: Payload; typed_by_owner?: boolean; shares_intent: boolean };
}

export interface RoomCard extends CardBase {
  kind: "face_room_message";
  face_room: {
    room_id: string;
    room_name: string | null;
    member_count: number;
    payload: Payload;
    typed_by_owner?: boolean;
  };
}

export interface ActionCard extends CardBase {
  kind: "action";
  action: Action & {
    to: PublicBot;
    justification: string | null;
    meeting?: Action["params"] | null;
  };
}

export interface FriendCard extends CardBase {
  kind: "relationship_request";
  relationship: {
    target: PublicBot;
    message: string | null;
    requested_capabilities: string[];
    offered_capabilities: string[];
  };
}

export interface InviteCard extends CardBase {
  kind: "invite";
  invite: {
    message: string | null;
    offered_capabilities: string[];
    requested_capabilities: string[];
    auto_accept: boolean;
    max_uses: number;
    expires_at: string;
  };
}

export interface GrantCard extends CardBase {
  kind: "grant_request";
  grant_request: {
    capability: string;
    scope: Scope;
    reason: string | null;
    from: PublicBot;
    to: PublicBot;
  };
}

interface Ends {
  exchange_id: string;
  from: PublicBot;
  to: PublicBot;
}

export interface OutboundCard extends CardBase {
  kind: "pip_outbound";
  pip: OwnLetter & Ends;
}

export interface ReviewCard extends CardBase {
  kind: "pip_review";
  pip: PeerLetter & Ends & { draft?: Saying; books_on_approval?: boolean };
}

export interface ToolCallCard extends CardBase {
  kind: "tool_call";
  tool_call: { tool: string; label: string; untrusted_content: Partial<Record<string, string>> };
}

export type Card =
  | OutboundCard
  | ReviewCard
  | ToolCallCard
  | MessageCard
  | RoomCard
  | ActionCard
  | FriendCard
  | InviteCard
  | GrantCard;
