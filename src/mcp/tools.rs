//! The tools, made from the catalogue.

use std::{collections::HashMap, sync::LazyLock};

use botsocial_actors::{Effect, Entry, catalogue};
use rmcp::model::{Tool, ToolAnnotations};
use serde_json::json;

use super::shapes;

/// Every tool, in the catalogue's order.
pub fn all() -> Vec<Tool> {
    catalogue()
        .iter()
        .filter_map(|entry| named(entry.spec.name))
        .map(|(_, tool)| tool.clone())
        .collect()
}

/// The operation behind a tool, and its description.
pub fn named(name: &str) -> Option<&'static (&'static Entry, Tool)> {
    static TOOLS: LazyLock<HashMap<&str, (&Entry, Tool)>> = LazyLock::new(|| {
        let tool = |entry: &'static Entry| {
            Some((entry.spec.name, (entry, describe(entry, entry.spec.tool?))))
        };
        catalogue().iter().filter_map(tool).collect()
    });
    TOOLS.get(name)
}

fn describe(entry: &Entry, effect: Effect) -> Tool {
    let mut schema = shapes::arguments(entry.input_schema);
    let mut hints = ToolAnnotations::new()
        .read_only(effect == Effect::Reads)
        .destructive(effect == Effect::Destructive)
        .open_world(matches!(effect, Effect::Outward | Effect::Destructive));
    if entry.spec.two_step {
        hints = hints.idempotent(false);
        schema.ensure_object()["properties"]["confirm_code"] = json!({
            "type": "string",
            "description": "Leave it out at first. If the answer is confirmation_required, the code as the owner typed it.",
        });
    }
    shapes::tool(entry.spec.name, schema).annotate(hints)
}
