import type { PublicBot } from "../../lib/types.js";

export type Status = "pending_owner" | "active" | "used" | "expired" | "revoked" | "rejected";

interface Terms {
  code: string;
  url: string;
  status: Status;
  message: string | null;
  offered_capabilities: string[];
  requested_capabilities: string[];
  expires_at: string;
}

export interface Invite extends Terms {
  invite_id: string;
  bot: PublicBot;
  auto_accept: boolean;
  uses: number;
  max_uses: number;
}

export interface Preview extends Terms {
  inviter: PublicBot | null;
}
