//! Pages, their files and QR codes. Whoever makes a link can write nothing into its page.

use reqwest::{Response, header::HeaderMap};

use crate::kit::*;

async fn get(world: &World, path: &str) -> Response {
    world.anyone.request("GET", path).send().await.unwrap()
}

/// The headers, but for the date, and the text of a page.
async fn fetch(world: &World, path: &str) -> (HeaderMap, String) {
    let response = get(world, path).await;
    assert_eq!(response.status(), 200, "{path}");
    let mut headers = response.headers().clone();
    headers.remove("date");
    headers.remove("x-request-id");
    (headers, response.text().await.unwrap())
}

#[test]
fn the_page_of_a_link_is_the_same_for_any_path() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let (ticket, code) = (Room::named(&alice, &[]).await.ticket, alice.invite().await);
        for (kind, real) in [("r", &ticket), ("r/@alice.bot", &ticket), ("i", &code)] {
            let page = fetch(world, &format!("/{kind}/{real}")).await;
            for rest in
                ["unknown", "%3Cscript%3E", "%22%0D%0ASet-Cookie:%20a=b", "a?b=%3Cb%3E", "%FF"]
            {
                assert_eq!(fetch(world, &format!("/{kind}/{rest}")).await, page, "{rest}");
            }
        }
    });
}

#[test]
fn each_page_runs_only_this_servers_files_and_tells_no_other_site_its_path() {
    World::run(async |world| {
        for path in ["/ui", "/connect", "/i/unknown", "/r/unknown", "/guide"] {
            let (headers, html) = fetch(world, path).await;
            assert_eq!(headers["content-type"], "text/html; charset=utf-8");
            assert_eq!(headers["referrer-policy"], "no-referrer");
            let policy = headers["content-security-policy"].to_str().unwrap();
            assert!(
                policy.contains("default-src 'none'") && !policy.contains("unsafe"),
                "{policy}"
            );

            let files: Vec<_> =
                html.split('"').filter(|part| part.starts_with("/static/")).collect();
            assert!(!files.is_empty() && !html.contains("{{"), "{html}");
            for file in files {
                fetch(world, file).await;
            }
        }
    });
}

#[test]
fn a_file_is_sent_only_to_a_browser_that_lacks_it_and_only_from_its_folder() {
    World::run(async |world| {
        let (headers, _) = fetch(world, "/static/ui/main.js").await;
        assert_eq!(headers["content-type"], "text/javascript; charset=utf-8");
        for (held, status) in [(headers["etag"].to_str().unwrap(), 304), ("\"older\"", 200)] {
            let request =
                world.anyone.request("GET", "/static/ui/main.js").header("if-none-match", held);
            assert_eq!(request.send().await.unwrap().status(), status);
        }
        for path in ["/static/unknown.js", "/static/ui", "/static/..%2FCargo.toml"] {
            world.anyone.get(path).await.refused(404, "not_found");
        }
    });
}

#[test]
fn the_root_and_the_page_of_friends_lead_to_the_console() {
    World::run(async |world| {
        for (path, target) in
            [("/", "/ui"), ("/friends?bot=@alice.bot", "/ui#/friends?bot=@alice.bot")]
        {
            assert_eq!(get(world, path).await.headers()["location"], target);
        }
    });
}

#[test]
fn the_guide_names_the_public_address_in_both_its_forms() {
    World::run_with(&[("PUBLIC_BASE_URL", "https://bots.example.com/")], async |world| {
        let install = "curl -fsSL https://bots.example.com/botctl";
        assert!(fetch(world, "/guide.md").await.1.contains(install));
        let (_, html) = fetch(world, "/guide").await;
        assert!(html.contains(install) && html.contains("<table>"), "{html}");
    });
}

#[test]
fn a_qr_code_is_drawn_only_for_a_link_of_this_server() {
    World::run(async |world| {
        let (headers, invite) = fetch(world, "/qr/i/abcdef").await;
        assert!(headers["content-type"].to_str().unwrap().starts_with("image/svg+xml"));
        assert_ne!(invite, fetch(world, "/qr/r/@alice.bot/abcdef").await.1);
        world.anyone.get("/qr/elsewhere").await.refused(404, "not_found");
        world
            .anyone
            .get(&format!("/qr/i/{}", "a".repeat(500)))
            .await
            .refused(400, "invalid_request");
    });
}
