//! Published schemas as pages for people.

use std::collections::BTreeMap;

use crate::kit::*;

const MADE_BY: &str = "It is generated from the code, by `UPDATE_EXPECT=1 cargo test references`.";

pub fn routes(document: &Value) -> String {
    let mut subjects = BTreeMap::<_, BTreeMap<_, _>>::new();
    for (path, methods) in members(&document["paths"]) {
        for (method, operation) in members(methods) {
            let subject = path.split('/').nth(2).unwrap();
            let title = format!("### `{} {path}`", method.to_uppercase());
            subjects.entry(subject).or_default().insert((path, method), route(title, operation));
        }
    }
    let index: Vec<_> = subjects.keys().map(|subject| format!("[{subject}](#{subject})")).collect();
    let mut blocks = vec![
        "# REST reference".to_owned(),
        format!(
            "{MADE_BY}\n[API](../api.md) explains tokens, errors and envelopes. [openapi.json](openapi.json) has the whole schemas."
        ),
        index.join(" · "),
    ];
    for (subject, routes) in subjects {
        blocks.push(format!("## {subject}"));
        blocks.extend(routes.into_values().flatten());
    }
    blocks.push("## Types".to_owned());
    for (name, schema) in members(&document["components"]["schemas"]).collect::<BTreeMap<_, _>>() {
        blocks.extend([format!("### {name}"), sentence(schema), shape(schema)]);
    }
    page(blocks)
}

fn route(title: String, operation: &Value) -> Vec<String> {
    let tokens: Vec<_> = items(&operation["security"])
        .map(|way| members(way).next().map_or("none", |(name, _)| name))
        .collect();
    let tokens = if tokens.is_empty() { "none".to_owned() } else { tokens.join(", ") };
    let (status, success) = members(&operation["responses"]).next().unwrap();
    let answer = match members(&success["content"]).next().unwrap() {
        ("application/json", content) => kind(&content["schema"]),
        (media, _) => format!("`{media}`"),
    };
    let query = items(&operation["parameters"]).filter(|parameter| parameter["in"] == "query");
    let query = query.map(|it| row(it["name"].str(), &it["schema"], it["required"] == true));

    // A Bot sends the input as the payload of an envelope.
    let body = &operation["requestBody"]["content"]["application/json"]["schema"];
    let forms = body.get("anyOf").map_or(std::slice::from_ref(body), Json::list);
    let envelope =
        forms.iter().map(|form| &form["properties"]).find(|it| it["type"]["const"].is_string());
    let signed = envelope
        .map_or_default(|it| format!(" A Bot signs it as `{}`.", it["type"]["const"].str()));
    vec![
        title,
        sentence(operation),
        format!("Token: {tokens}.{signed} Answers {status}: {answer}."),
        table("Query", query),
        table("Field", rows(envelope.map_or(body, |it| &it["payload"]), true)),
    ]
}

pub fn tools(tools: &[Value]) -> String {
    let mut tools: Vec<_> = tools.iter().map(|tool| (tool["name"].str(), tool)).collect();
    tools.sort_by_key(|(name, _)| *name);
    let index: Vec<_> = tools.iter().map(|(name, _)| format!("[{name}](#{name})")).collect();
    let mut blocks = vec![
        "# MCP tool reference".to_owned(),
        format!(
            "{MADE_BY}\n[Approvals](../approvals.md) explains confirm codes. [tools.json](tools.json) has the whole schemas."
        ),
        index.join(" · "),
    ];
    for (name, tool) in tools {
        let is = |hint: &str| tool["annotations"][hint] == true;
        let effect = match (is("readOnlyHint"), is("destructiveHint"), is("openWorldHint")) {
            (true, ..) => "It only reads.",
            (_, true, _) => "It ends or gives away something.",
            (.., true) => "Another owner may see what it does.",
            _ => "It changes only what the caller sees.",
        };
        let arguments = table("Argument", rows(&tool["inputSchema"], true));
        blocks.extend([format!("## {name}"), sentence(tool), effect.to_owned(), arguments]);
    }
    page(blocks)
}

fn page(mut blocks: Vec<String>) -> String {
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

/// The fields of an object and of each form that it may take, or else what kind of value it is.
fn shape(schema: &Value) -> String {
    let mut parts = vec![table("Field", rows(schema, false))];
    parts.extend(forms(schema).map(|form| format!("One form:\n\n{}", shape(form))));
    parts.retain(|part| !part.is_empty());
    if parts.is_empty() { kind(schema) } else { parts.join("\n\n") }
}

fn rows(schema: &Value, is_input: bool) -> impl Iterator<Item = String> {
    members(&schema["properties"]).map(move |(name, field)| {
        row(name, field, is_input && items(&schema["required"]).any(|required| required == name))
    })
}

fn row(name: &str, schema: &Value, is_required: bool) -> String {
    let required = if is_required { ", required" } else { "" };
    format!("| `{name}` | {}{required} | {} |", kind(schema), sentence(schema).replace('|', "\\|"))
}

fn table(heading: &str, rows: impl Iterator<Item = String>) -> String {
    let rows = rows.collect::<Vec<_>>().join("\n");
    if rows.is_empty() { rows } else { format!("| {heading} | Type | |\n|---|---|---|\n{rows}") }
}

fn kind(schema: &Value) -> String {
    if let Some((_, name)) = schema["$ref"].as_str().and_then(|target| target.rsplit_once('/')) {
        return format!("[{name}](#{})", name.to_lowercase());
    }
    let literal = |value: &Value| {
        format!("`{}`", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    };
    let mut kinds: Vec<_> =
        items(&schema["enum"]).chain(schema.get("const")).map(literal).collect();
    if kinds.is_empty() {
        let names = items(&schema["type"]).chain([&schema["type"]]).filter_map(Value::as_str);
        kinds.extend(names.map(|name| match name {
            "array" => format!("list of {}", kind(&schema["items"])),
            "string" if schema["format"] == "date-time" => "time".to_owned(),
            name => name.to_owned(),
        }));
        kinds.extend(forms(schema).map(kind));
    }
    kinds.dedup();
    if kinds.is_empty() { "any JSON".to_owned() } else { kinds.join(" or ") }
}

fn sentence(described: &Value) -> String {
    described["description"].as_str().unwrap_or_default().replace('\n', " ")
}

fn forms(schema: &Value) -> impl Iterator<Item = &Value> {
    items(&schema["anyOf"]).chain(items(&schema["oneOf"]))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn members(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value))
}
