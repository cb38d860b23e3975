//! The references in `docs/reference` are what a running server publishes. Clients are generated from
//! them, so review what `UPDATE_EXPECT=1 cargo test references` changes.

mod markdown;

use expect_test::expect_file;

use crate::kit::*;

fn assert_current(name: &str, text: &str) {
    expect_file![format!("{}/docs/reference/{name}", env!("CARGO_MANIFEST_DIR"))].assert_eq(text);
}

#[test]
fn the_api_reference_is_current_and_every_schema_in_it_resolves() {
    World::run(async |world| {
        let document = world.anyone.get("/openapi.json").await.ok();
        let text = format!("{document:#}\n");
        let references: Vec<_> = text
            .split(r##""$ref": "#"##)
            .skip(1)
            .map(|rest| rest.split('"').next().unwrap())
            .collect();
        assert!(!references.is_empty());
        for reference in references {
            assert!(document.pointer(reference).is_some(), "{reference}");
        }
        assert_current("openapi.json", &text);
        assert_current("api.md", &markdown::routes(&document));
    });
}

#[test]
fn the_tool_reference_is_current() {
    World::run(async |world| {
        let list = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" });
        let tools =
            world.person("alice").await.assistant.post("/mcp", list).await.ok()["result"]["tools"]
                .take();
        assert_current("tools.json", &format!("{tools:#}\n"));
        assert_current("tools.md", &markdown::tools(tools.list()));
    });
}
