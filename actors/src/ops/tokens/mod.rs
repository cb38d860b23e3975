//! Connector tokens.

pub mod create;
pub mod list;
pub mod revoke;

use crate::wire::status::TokenKind;

/// The kinds of token that connectors hold.
pub const KINDS: &[TokenKind] = &[TokenKind::Connector, TokenKind::Host];
