//! The product's promises, told as stories through its real doors.

mod kit;

mod accounts;
mod audit;
mod bad_input;
mod botctl;
mod calendar;

mod console;

mod envelopes;
mod files;
mod first_message;
mod flybot;
mod friends;
mod guards;
mod live_delivery;
mod load;
mod mcp_transport;
mod messages;
mod model;
mod operation;
mod pip;
mod published_schemas;
mod push;
mod rooms;
mod sdk;
mod settings;
mod supervision;
