//! Whoever makes a room link can write nothing into its page.

use crate::kit::*;

/// The headers, but for the date, and the text of a page.
async fn fetch(world: &World, path: &str) -> (reqwest::header::HeaderMap, String) {
    let response = world.anyone.request("GET", path).send().await.unwrap();
    assert_eq!(response.status(), 200, "{path}");
    let mut headers = response.headers().clone();
    headers.remove("date");
    (headers, response.text().await.unwrap())
}

#[test]
fn the_page_is_the_same_for_any_path_and_reflects_nothing() {
    World::run(async |world| {
        let room = Room::named(&world.person("alice").await, &[]).await;
        let page = fetch(world, &format!("/r/{}", room.ticket)).await;
        assert!(page.1.contains("join_room_invite"));
        for rest in [
            "unknown",
            "@alice.bot/unknown",
            "%3Cscript%3Ealert(1)%3C%2Fscript%3E",
            "%22%20onload=%22x/%0D%0ASet-Cookie:%20a=b",
            "unknown?name=%3Cb%3E",
            "%FF",
        ] {
            assert_eq!(fetch(world, &format!("/r/{rest}")).await, page, "{rest}");
        }
    });
}

#[test]
fn the_page_runs_only_its_own_script_and_tells_no_other_site_its_ticket() {
    World::run(async |world| {
        let (headers, html) = fetch(world, "/r/unknown").await;
        assert_eq!(headers["content-type"], "text/html; charset=utf-8");
        assert_eq!(headers["referrer-policy"], "no-referrer");
        let policy = headers["content-security-policy"].to_str().unwrap();
        assert!(policy.contains("default-src 'none'") && !policy.contains("unsafe"), "{policy}");

        for (path, kind) in [
            ("/static/room-link/page.js", "text/javascript"),
            ("/static/room-link/page.css", "text/css"),
        ] {
            assert!(html.contains(path));
            let (headers, _) = fetch(world, path).await;
            assert_eq!(headers["content-type"], format!("{kind}; charset=utf-8"));
        }
    });
}
