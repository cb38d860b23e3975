//! Conversations, lines, cards and presence.
