//! Owners, tokens, homes, Bots and their keys.
