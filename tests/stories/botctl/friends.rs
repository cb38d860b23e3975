//! Invites, and the ends of friendships.

use super::shell::{Shell, word};
use crate::kit::*;

#[test]
fn an_invite_and_a_join_each_wait_for_their_owner() {
    let shell = Shell::start();
    shell.ok("register alice");
    shell.ok("register bob");
    let held =
        shell.ok("invite alice --ask 'chat.public, Calendar.FreeBusy.Read' --uses 2 --hours 1");
    let link = word(held.split_once("Link:").unwrap().1, "http");
    shell.run(&format!("join bob {link} --as-owner")).fails("invite");
    shell.ok(&format!("approve alice {}", word(&held, "apr_")));

    let joining = shell.ok(&format!("join bob '<{link}>.'"));
    assert_eq!(shell.json("friends alice")["friends"], json!([]));
    assert!(shell.ok("approvals bob").contains("calendar.freebusy.read"));
    shell.ok(&format!("approve bob {}", word(&joining, "apr_")));
    let held = &shell.json("friends alice")["friends"][0]["capabilities"]["me_on_peer"];
    assert!(held.each("/capability").contains(&json!("calendar.freebusy.read")), "{held}");
}

#[test]
fn a_link_of_another_server_is_refused_and_a_bare_code_is_taken() {
    let shell = Shell::start();
    shell.ok("register alice");
    shell.ok("register bob");
    let code = shell.json("invite alice --as-owner")["code"].str().to_owned();
    for site in [NOWHERE, "127.0.0.1:0"] {
        shell.run(&format!("join bob {site}/i/{code}")).fails("another server");
    }
    shell.json(&format!("join bob ' {code} ' --as-owner")).has(json!({ "status": "active" }));
}

#[test]
fn a_grant_a_friendship_and_a_request_can_each_be_ended() {
    let (shell, friendship) = Shell::with_friends();
    let grant = shell.json("grant alice bob.bot calendar.book")["grant_id"].str().to_owned();
    assert!(shell.ok("friends alice").contains(&grant));
    shell.ok(&format!("revoke-grant alice {grant}"));
    assert!(!shell.ok("friends alice").contains("calendar.book"));
    shell.ok(&format!("unfriend bob {friendship}"));
    shell.run("chat alice bob.bot hello").fails("no friend");

    for (name, answer, status) in [("carol", "decline", "declined"), ("dave", "block", "blocked")] {
        shell.ok(&format!("register {name}"));
        let request =
            word(&shell.ok(&format!("friend-request {name} alice.bot --as-owner")), "rel_");
        shell.json(&format!("requests {name}")).has(json!({ "incoming": [], "outgoing": [{}] }));
        shell.json(&format!("{answer} alice {request}")).has(json!({ "status": status }));
        assert_eq!(shell.ok("requests alice"), "No friend request waits.\n");
    }
}
