//! The doors of Bot Social: REST, MCP, pages and the command line.
//!
//! A door only translates. Permissions and rules are in [`botsocial_actors`].

pub mod cli;
pub mod client;
pub mod ctl;
mod data_dir;
pub mod load;
mod mcp;
mod memory;
mod pages;
mod rest;
mod server;
mod settings;
mod web;

pub use self::{
    server::Server,
    settings::{Layers, Profile, Settings},
};
