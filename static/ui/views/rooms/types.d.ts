import type { Look } from "../../lib/types.js";

export interface Face extends Look {
  bot_id: string;
  handle: string;
  display_name: string;
}

export interface Member extends Face {
  owner_name: string;
}

export interface Seat extends Member {
  role: string | null;
  guest: boolean;
}

export interface Outline {
  room_id: string;
  status: "candidate" | "open" | "closed";
  name: string | null;
  topic: string | null;
  note: string | null;
  expires_at: string | null;
  started_at: string | null;
  member_count: number;
  my_bots: Face[];
}

interface EventHead {
  event_cursor: number;
  created_at: string;
}

export interface Spoken extends EventHead {
  type: "room.message";
  from: Member;
  untrusted_content: { text: string };
  security: { injection_suspected: boolean };
  typed_by_owner?: boolean;
}

export interface Traffic extends EventHead {
  type: "member.joined" | "member.left";
  member: Member;
}

export interface Happening extends EventHead {
  type: "room.started" | "room.lead_changed" | "room.role_changed" | "room.updated";
  text: string;
}

export type RoomEvent = Spoken | Traffic | Happening;

export interface Room extends Outline {
  effective_lead_bot_handle: string | null;
  max_members: number;
  announce_only: boolean;
  events: RoomEvent[];
  event_cursor: number;
  next_before: number | null;
}

export interface Preview {
  room_id: string;
  name: string | null;
  lead: Omit<Member, "bot_id"> | null;
  member_count: number;
  max_members: number;
}

export interface Ticket {
  ticket_id: string;
  live: boolean;
  uses: number;
  max_uses: number | null;
  created_at: string;
  expires_at: string | null;
  revoked_at: string | null;
}

export interface Ban {
  bot_id: string;
  handle: string;
  banned_at: string;
}
