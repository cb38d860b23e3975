//! How tools and their results look, at `/mcp` and over stdio alike.

use rmcp::model::{CacheScope, CallToolResult, ContentBlock, ListToolsResult, Tool};
use schemars::{
    Schema, SchemaGenerator,
    generate::SchemaSettings,
    transform::{ReplaceBoolSchemas, Transform},
};
use serde::Serialize;

/// How long a client may keep the list of tools, in milliseconds.
const TOOLS_TTL: u64 = 300_000;

/// The schema of a tool's arguments. Some clients follow no `$ref`, and refuse a bare `true`.
pub fn arguments(schema: fn(&mut SchemaGenerator) -> Schema) -> Schema {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = schema(&mut settings.into_generator());
    ReplaceBoolSchemas::default().transform(&mut schema);
    schema.ensure_object().entry("properties").or_insert_with(|| serde_json::json!({}));
    schema
}

/// The tool that takes these arguments, and has their description for its own.
pub fn tool(name: &'static str, mut arguments: Schema) -> Tool {
    let description = arguments.remove("description");
    let description =
        description.as_ref().and_then(|text| text.as_str()).unwrap_or_default().replace('\n', " ");
    Tool::new(name, description, std::mem::take(arguments.ensure_object()))
}

/// All the tools, on one page.
pub fn list(tools: Vec<Tool>) -> ListToolsResult {
    ListToolsResult::with_all_items(tools)
        .with_ttl_ms(TOOLS_TTL)
        .with_cache_scope(CacheScope::Private)
}

/// A result whose text is `json`.
pub fn success(json: String) -> CallToolResult {
    let mut result = CallToolResult::success(vec![ContentBlock::text(json)]);
    result.is_error = None;
    result
}

/// A refusal is a result too, with the error object as its text: clients read nothing else.
pub fn refusal(error: &impl Serialize) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(serde_json::json!(error).to_string())])
}

/// Clients match this text.
pub fn no_such_tool(name: &str) -> CallToolResult {
    let text = format!("MCP error -32602: Tool {name} not found");
    CallToolResult::error(vec![ContentBlock::text(text)])
}
