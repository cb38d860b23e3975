//! `GET /openapi.json`, made from the catalogue.

use std::sync::LazyLock;

use actix_web::HttpResponse;
use botsocial_actors::{Entry, Fields, Header, Listen, Route, TokenUse};
use schemars::{JsonSchema, Schema, SchemaGenerator, generate::SchemaSettings};
use serde_json::{Value, json};

use crate::web::{self, Refusal};

pub async fn serve() -> HttpResponse {
    static DOCUMENT: LazyLock<String> = LazyLock::new(|| format!("{:#}", document()));
    web::json(200, DOCUMENT.as_str())
}

/// Makes the schemas of inputs in place, and those of answers as shared components.
struct Schemas {
    inputs: SchemaGenerator,
    answers: SchemaGenerator,
}

fn document() -> Value {
    let mut schemas = Schemas {
        inputs: SchemaSettings::draft2020_12()
            .with(|settings| settings.inline_subschemas = true)
            .into(),
        answers: (SchemaSettings::draft2020_12().for_serialize())
            .with(|settings| settings.definitions_path = "/components/schemas".into())
            .into(),
    };
    let mut paths = json!({});
    for (entry, route) in super::routed() {
        paths[route.path][super::method(route).as_str().to_ascii_lowercase()] =
            schemas.operation(entry, route);
    }
    paths[super::stream::PATH]["get"] = schemas.stream();

    paths[super::files::PATH] = schemas.files();
    let token = |description: &str| json!({ "type": "http", "scheme": "bearer", "description": description });
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Bot Social", "version": env!("CARGO_PKG_VERSION") },
        "paths": paths,
        "components": {
            "schemas": schemas.answers.take_definitions(true),
            "securitySchemes": {
                "login": token("An owner's login token."),
                "connector": token("A connector token."),
                "bot": token("A Bot's own token."),
            },
        },
    })
}

impl Schemas {
    fn operation(&mut self, entry: &Entry, route: Route) -> Value {
        let spec = entry.spec;
        let mut input = (entry.input_schema)(&mut self.inputs);
        let description = input.remove("description");
        let mut parameters = path_parameters(route.path, &mut input);
        let holders = [
            ("login", spec.for_logins),
            ("connector", spec.for_connectors),
            ("bot", spec.for_bots),
        ];
        let holders = holders
            .into_iter()
            .filter(|(_, may)| *may && entry.token != TokenUse::Ignored)
            .map(|(name, _)| name);
        let mut security = security(holders);
        security.extend((entry.token == TokenUse::Optional).then(|| json!({})));
        let answer =
            json!({ "application/json": { "schema": (entry.output_schema)(&mut self.answers) } });

        let mut operation = json!({
            "operationId": spec.name,
            "description": description,
            "security": security,
            "responses": self.responses(route.status, &answer),
        });
        if super::takes_query(route) {
            parameters.extend(query_parameters(&input));
        } else {
            operation["requestBody"] =
                json!({ "content": { "application/json": { "schema": self.body(entry, input) } } });
        }
        operation["parameters"] = parameters.into();
        operation
    }

    fn stream(&mut self) -> Value {
        let input = Listen::json_schema(&mut self.inputs);
        let text = json!({ "type": "string" });
        let event =
            json!({ "type": "object", "properties": { "id": text, "event": text, "data": text } });
        json!({
            "operationId": "stream",
            "description": input.get("description"),
            "security": security(["login", "connector", "bot"]),
            "parameters": query_parameters(&input),
            "responses": self.responses(200, &json!({ "text/event-stream": { "schema": event } })),
        })
    }

    fn files(&mut self) -> Value {
        let bytes = json!({ "*/*": { "schema": { "type": "string", "format": "binary" } } });
        let parameters = path_parameters(super::files::PATH, &mut Schema::default());
        json!({
            "put": {
                "operationId": "put_file",
                "parameters": parameters,
                "description": "Takes a file's bytes at an `upload_url`, once, and answers as an upload does.",
                "requestBody": { "content": bytes },
                "responses": self.responses(201, &json!({ "application/json": {} })),
            },
            "get": {
                "operationId": "get_file",
                "parameters": parameters,
                "description": "Gives a file's bytes at a `download_url`.",
                "responses": self.responses(200, &bytes),
            },
        })
    }

    /// The plain input, the envelope that carries it, or either.
    fn body(&mut self, entry: &Entry, input: Schema) -> Value {
        let Some(kind) = entry.spec.envelope else {
            return input.into();
        };
        let mut envelope = Header::json_schema(&mut self.inputs).to_value();
        envelope["description"] = "The signed envelope in which a Bot sends this.".into();
        envelope["properties"]["type"] = json!({ "const": kind });
        envelope["properties"]["payload"] = input.clone().into();
        if entry.spec.for_logins { json!({ "anyOf": [input, envelope] }) } else { envelope }
    }

    fn responses(&mut self, status: u16, content: &Value) -> Value {
        let failure =
            json!({ "application/json": { "schema": self.answers.subschema_for::<Refusal>() } });
        json!({
            status.to_string(): { "description": "Success.", "content": content },
            "default": { "description": "A refusal. Branch on its `code`.", "content": failure },
        })
    }
}

fn security(holders: impl IntoIterator<Item = &'static str>) -> Vec<Value> {
    holders.into_iter().map(|holder| json!({ holder: [] })).collect()
}

/// The parameters in `path`. They are taken out of `input`.
fn path_parameters(path: &str, input: &mut Schema) -> Vec<Value> {
    let names: Vec<_> = path
        .split('/')
        .filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'))
        .collect();
    if let Some(Value::Object(properties)) = input.get_mut("properties") {
        properties.retain(|name, _| !names.contains(&name.as_str()));
    }
    if let Some(Value::Array(required)) = input.get_mut("required") {
        required.retain(|name| !names.iter().any(|taken| name == taken));
    }
    let parameter = |name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } });
    names.iter().map(parameter).collect()
}

fn query_parameters(input: &Schema) -> Vec<Value> {
    let required = input.get("required").and_then(Value::as_array);
    let parameter = |(name, schema): (&String, &Value)| {
        let required = required.is_some_and(|names| names.iter().any(|required| required == name));
        json!({ "name": name, "in": "query", "required": required, "schema": schema })
    };
    input
        .get("properties")
        .and_then(Value::as_object)
        .into_iter()
        .flat_map(Fields::iter)
        .map(parameter)
        .collect()
}
