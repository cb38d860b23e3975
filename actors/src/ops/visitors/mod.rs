//! A Bot's own MCP endpoint: the tools that it offers, the tokens that reach them, and their calls.

mod call;
pub mod create_token;
pub mod list_tokens;
pub mod revoke_token;
pub mod set_tools;
mod tools;
pub mod view;

pub use self::call::{Visitor, VisitorTool};
