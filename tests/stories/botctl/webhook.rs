//! `botctl webhook`.

use super::shell::Shell;
use crate::kit::*;

#[tokio::test]
async fn headers_come_from_options_and_variables_and_are_never_printed() {
    let (shell, receiver) = (Shell::start(), Receiver::start());
    shell.ok("register alice");
    for (options, variable, header, value) in [
        ("--header-env KEY", "id:s3cret-value\n", "authorization", "Bearer id:s3cret-value"),
        ("--header-env KEY", "bearer s3cret-value", "authorization", "bearer s3cret-value"),
        ("--header-env KEY", "X-Key:s3cret-value", "x-key", "s3cret-value"),
        ("--header-env KEY", "Api-Key: s3cret-value", "api-key", "s3cret-value"),
        ("--header-env KEY", "X-Key: s3cret-value", "x-key", "s3cret-value"),
        (
            "--header-env KEY --header-name X-Key --scheme ''",
            "s3cret-value",
            "x-key",
            "s3cret-value",
        ),
        ("--header X-Other:1 --header 'X-Key: s3cret-value'", "", "x-key", "s3cret-value"),
    ] {
        let mut set = shell.command(&format!("webhook set {} {options}", receiver.url("/hook")));
        let shown = Ended::of(set.env("KEY", variable).spawn().unwrap()).ok();
        assert!(!(shown + &shell.ok("webhook --json")).contains("s3cret-value"));
        let test = shell.command("webhook test").spawn().unwrap();
        let push = receiver.answers(200).await;
        assert_eq!(push.header(header), value, "{options}");
        assert!(push.is_signed_with(shell.credentials("alice")["webhook_secret"].str()));
        Ended::of(test).ok();
    }
    shell
        .run(&format!("webhook set {} --header-env UNSET", receiver.url("/")))
        .fails("empty or not set");
    shell.json(&format!("webhook set {}", receiver.url("/hook"))).has(json!({ "headers": [] }));
    assert!(shell.ok("webhook off").starts_with("Pushes are off"));
}

#[tokio::test]
async fn a_test_push_that_is_refused_is_a_failure() {
    let (shell, receiver) = (Shell::start(), Receiver::start());
    shell.ok("register alice");
    shell.ok(&format!("webhook set {}", receiver.url("/hook")));
    let test = shell.command("webhook test").spawn().unwrap();
    receiver.answers(403).await;
    Ended::of(test).fails("403");
    shell.json("webhook deliveries").has(json!({ "deliveries": [{ "status": "failed" }] }));
}
