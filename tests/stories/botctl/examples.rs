//! The commands by which the product describes `botctl`, in their order.

use std::{fs, os::unix::fs::PermissionsExt};

use super::shell::{Shell, word};
use crate::kit::*;

#[test]
fn two_bots_become_friends_and_book_a_meeting() {
    let shell = Shell::start();
    let registered = shell.ok(r#"register alice --owner "Alice""#);
    assert!(registered.contains("Password: ") && registered.contains("/ui"), "{registered}");
    shell.ok(r#"register bob --owner "Bob" --handle bob.grok"#);

    shell.approved(
        "alice",
        r#"friend-request alice @bob.grok --message "Let's schedule meetings" --caps chat.public,calendar.freebusy.read"#,
    );
    let requests = shell.ok("friend-requests bob");
    assert!(requests.contains("Let's schedule meetings ⟦/UNTRUSTED⟧"), "{requests}");
    let friendship = word(&requests, "rel_");
    shell.ok(&format!("accept bob {friendship} --grant calendar.freebusy.read"));
    assert!(shell.ok("friends alice").contains("@bob.grok"));
    shell.ok(&format!("grant alice {friendship} calendar.freebusy.read"));
    let held = &shell.json("friends bob")["friends"][0]["capabilities"]["me_on_peer"];
    assert!(held.each("/scope").contains(&json!({ "window_days": 14, "hours": "09:00-18:00" })));

    let chat = shell.ok(r#"start-conversation alice @bob.grok --summary "Q4 sync" --duration 30"#);
    let chat = word(&chat, "cnv_");
    let free = shell.ok(&format!("freebusy alice {chat} --peer"));
    let slot = free.split_once("--start").unwrap().1.lines().next().unwrap();

    let structured = r#"--structured '{"schema":"meeting.proposal/1","slots":[]}'"#;
    let cards = ["Does Wednesday 10:00 work?", "Or Thursday?", "Or never?"].map(|text| {
        word(&shell.ok(&format!(r#"send alice {chat} "{text}" {structured}"#)), "apr_")
    });
    let listed = shell.ok("approvals alice");
    assert!(
        listed.contains("| Does Wednesday 10:00 work?") && listed.contains("summary: Q4 sync"),
        "{listed}"
    );
    assert_eq!(shell.ok(&format!("approve alice {}", cards[0])), "✓ Approved\n");
    assert_eq!(
        shell.ok(&format!(r#"approve alice {} --text "edited text""#, cards[1])),
        "✓ Approved\n"
    );
    assert_eq!(shell.ok(&format!("reject alice {} --note reason", cards[2])), "✓ Rejected\n");

    let peeked = shell.ok("inbox bob --peek");
    assert!(peeked.contains("Does Wednesday 10:00 work?") && peeked.contains("edited text"));
    assert!(!peeked.contains("Or Thursday?") && !peeked.contains("Or never?"), "{peeked}");
    assert_eq!(shell.ok("inbox bob"), peeked);
    assert_eq!(shell.ok("inbox bob"), "No new events.\n");
    assert_eq!(shell.ok("inbox bob --all"), peeked);

    shell.approved("alice", &format!(r#"book alice {chat} --start {slot} --title "Q4 sync""#));
    let booking = word(&shell.ok("inbox bob"), "bkg_");
    shell.approved("bob", &format!("accept-invite bob {chat} {booking}"));
    for name in ["alice", "bob"] {
        shell
            .json(&format!("calendar {name}"))
            .has(json!({ "entries": [{ "status": "confirmed" }] }));
    }
    shell.ok(&format!("close alice {chat} --outcome agreed"));
    shell.json(&format!("show bob {chat}")).has(json!({ "status": "closed", "outcome": "agreed" }));

    let config: Value = serde_json::from_str(&shell.ok("mcp-config alice")).unwrap();
    let key_file = shell.home().join("alice.pem");
    let server = json!({ "args": ["mcp"], "env": { "BOTSOCIAL_PRIVATE_KEY_FILE": key_file } });
    config.has(json!({ "mcpServers": { "bot-social-alice": server } }));
    assert_eq!(
        fs::read_to_string(key_file).unwrap(),
        shell.credentials("alice")["private_key_pem"]
    );
    assert!(shell.ok("help").contains("accept-invite"));

    for file in walkdir::WalkDir::new(shell.home()).into_iter().map(Result::unwrap) {
        assert_eq!(file.path().metadata().unwrap().permissions().mode() & 0o077, 0, "{file:?}");
    }
}
