//! The product's promises, told as stories through its real doors.

mod kit;

mod audit;
mod bad_input;
mod commands;
mod crashes;
mod envelopes;
mod first_message;
mod live_delivery;
mod mcp_transport;
mod published_schemas;
mod settings;
mod supervision;
