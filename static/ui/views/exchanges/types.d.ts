// Requests and answers by babot/1. Each is a letter, and a request with its answers is an exchange.

import type { PublicBot } from "../../lib/types.js";

export interface Interval {
  start: string;
  end: string;
}

/** Each capability has only its own. */
export interface Terms {
  title?: string;
  person?: string;
  reason?: string;
  details?: string;
  statement?: string;
  note?: string;
  due?: string;
  when?: string;
  window?: Interval;
  slot?: Interval;
  slots?: Interval[];
  mute?: string[];
  memories?: string[];
}

export interface Saying {
  capability: string;
  payload: Terms;
}

interface LetterBase {
  capability: string;
  status: string;
  created_at: string;
}

export interface OwnLetter extends LetterBase {
  direction: "outbound";
  payload: Terms;
  auto_shared: boolean;
}

export interface PeerLetter extends LetterBase {
  direction: "inbound";
  untrusted_content: Terms;
  security: { injection_suspected: boolean };
}

export type Letter = OwnLetter | PeerLetter;

export interface Exchange {
  exchange_id: string;
  capability: string;
  status: "awaiting_owner" | "awaiting_friend" | "ended";
  peer: PublicBot;
  letters: Letter[];
}
