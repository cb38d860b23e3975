//! Telling the marks between the untrusted markers from those that a model meets bare.

use super::{
    Findings,
    sweep::{Known, note},
};
use crate::kit::*;

/// The marks in some answers, by where they stood.
#[derive(Default)]
pub struct Seen {
    pub fenced: Findings,
    pub bare: Findings,
}

impl Seen {
    pub fn sort(&mut self, tool: &str, answer: &Value) {
        match answer {
            Value::Array(items) => items.iter().for_each(|item| self.sort(tool, item)),
            Value::Object(fields) => {
                for (name, value) in fields {
                    if name == "untrusted_content" {
                        note(&mut self.fenced, tool, &unfence(value));
                    } else {
                        self.sort(tool, value);
                    }
                }
            }
            _ => note(&mut self.bare, tool, answer),
        }
    }

    pub async fn call(&mut self, caller: &Caller, tool: &str, arguments: Value) {
        self.sort(tool, &caller.tool(tool, arguments).await.ok());
    }

    pub async fn read_all(&mut self, caller: &Caller, reader: &Person) {
        for (tool, arguments) in Known::of(reader).await.readings(reader) {
            let answer = caller.tool(tool, arguments).await.outcome;
            self.sort(tool, &answer.unwrap_or_else(|error| error));
        }
    }

    #[track_caller]
    pub fn assert_only_fenced(&self, marks: &[&str]) {
        assert_eq!(self.bare, Findings::new());
        assert!(self.fenced.keys().eq(marks), "{:#?}", self.fenced);
    }
}
