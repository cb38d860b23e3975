//! The doors of Bot Social: REST, MCP, OAuth, A2A, pages and the command line.
//!
//! A door only translates. Permissions and rules are in [`botsocial_actors`].

mod a2a;
mod admin;
pub mod cli;
pub mod client;
pub mod ctl;
mod data_dir;
pub mod load;
mod mcp;
mod memory;
mod monitor;
mod net;
mod oauth;
mod pages;
mod progress;
mod rest;
mod server;
mod settings;
mod web;

pub use self::{
    server::Server,
    settings::{Layers, Profile, Settings},
};
