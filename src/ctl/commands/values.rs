//! Reading arguments as people type them.

use std::{convert::Infallible, str::FromStr};

use clap::Args;

use crate::client::{
    ApprovalId, BookingId, ConversationId, Fields, GrantId, LetterId, MemoryId, RelationshipId, Seq,
};

/// A word of the wire, in any case, and with `-` for `_`.
pub fn word<T: FromStr>(text: &str) -> Result<T, T::Err> {
    text.trim().to_lowercase().replace('-', "_").parse()
}

/// Declares a parser for each type of id. What is not one is most often an argument out of its place.
macro_rules! ids {
    ($($name:ident: $id:ident = $prefix:literal,)+) => {$(
        pub fn $name(text: &str) -> Result<$id, &'static str> {
            $id::parse(text.trim()).ok_or(concat!("expected an id that begins with ", $prefix))
        }
    )+};
}

ids! {
    card: ApprovalId = "apr_",
    booking: BookingId = "bkg_",
    chat: ConversationId = "cnv_",
    exchange: LetterId = "pip_",
    memory: MemoryId = "mem_",
    grant: GrantId = "grt_",
    relationship: RelationshipId = "rel_",
}

/// Words to send. They may begin with a dash, but an option that was mistyped must not leave.
pub fn words(text: &str) -> Result<String, &'static str> {
    match text.strip_prefix("--") {
        Some(rest) if rest.starts_with(char::is_alphabetic) => {
            Err("it looks like an option. If it is the text, put a space before it")
        }
        _ => Ok(text.to_owned()),
    }
}

pub fn json_object(text: &str) -> Result<Fields, String> {
    serde_json::from_str(text).map_err(|fault| format!("expected a JSON object: {fault}"))
}

/// Names of capabilities, separated by commas.
#[derive(Debug, Clone)]
pub struct Capabilities(Vec<String>);

impl FromStr for Capabilities {
    type Err = Infallible;

    fn from_str(list: &str) -> Result<Self, Infallible> {
        let names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
        Ok(Self(names.map(str::to_lowercase).collect()))
    }
}

impl From<Capabilities> for Vec<String> {
    fn from(Capabilities(names): Capabilities) -> Self {
        names
    }
}

/// Which page of a list is wanted.
#[derive(Debug, Args)]
pub struct Earlier {
    /// Go on from where an earlier page ended.
    #[arg(long, value_name = "CURSOR")]
    pub before: Option<Seq>,
}
