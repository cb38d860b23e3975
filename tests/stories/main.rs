//! The product's promises, told as stories through its real doors.

mod kit;

mod a2a;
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
mod oauth;
mod operation;
mod pip;
mod push;
mod references;
mod rooms;
mod sdk;
mod settings;
mod supervision;
