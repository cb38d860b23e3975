import type { Look, PublicBot, Scope } from "../../lib/types.js";

export interface Grant {
  grant_id: string;
  capability: string;
  scope: Scope;
  expires_at: string;
  status: "active" | "expired";
  reply_only: boolean;
}

export interface Friend {
  relationship_id: string;
  status: string;
  peer: PublicBot;
  expires_at: string | null;
  blocked_by_me: boolean;
  paused: boolean;
  paused_by_me: boolean;
  muted: string[];
  server: string | null;
  settings: { auto_approve_chat: boolean };
  capabilities: { granted_to_peer: Grant[]; granted_to_me: Grant[] };
  last_conversation: { conversation_id: string; status: string } | null;
}

export interface Bot extends Look {
  bot_id: string;
  handle: string;
  display_name: string;
  status: "active" | "frozen" | "revoked";
}

export interface Overview {
  bots: Bot[];
  bot: Bot | null;
  friends: Friend[];
  pending_outgoing: Friend[];
  others: Friend[];
}
