//! What clients are generated from. A change here is a change for them: review the snapshot.

use crate::kit::*;

#[test]
fn the_openapi_file_is_as_published_and_every_reference_resolves() {
    World::run(async |world| {
        let document = world.anyone.get("/openapi.json").await.ok();
        let text = format!("{document:#}");
        let references: Vec<_> = text
            .split(r##""$ref": "#"##)
            .skip(1)
            .map(|rest| rest.split('"').next().unwrap())
            .collect();
        assert!(!references.is_empty());
        for reference in references {
            assert!(document.pointer(reference).is_some(), "{reference}");
        }
        insta::assert_snapshot!("openapi", text);
    });
}

#[test]
fn the_tools_are_as_published() {
    World::run(async |world| {
        let list = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" });
        let tools = world.person("alice").await.assistant.post("/mcp", list).await.ok();
        insta::assert_snapshot!("tools", format!("{:#}", tools["result"]["tools"]));
    });
}
