//! `botctl`, run as a program against a running server.

mod arguments;
mod examples;
mod friends;
mod hostile;
mod launcher;
mod letters;
mod owner;
mod reading;
mod shell;
mod webhook;
