//! What can be read in the data folder, and in the log.

use std::fs::{self, File};

use base64::{
    Engine,
    engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD},
};
use botsocial_actors::{Clock, to_pem};
use tempfile::TempDir;

use super::{
    household::{CALENDAR_PASSWORD, CONTENT, HEADER, Household},
    run,
};
use crate::{
    guards::{
        errands::{attach, file, upload},
        outside::{ALLOW_PRIVATE, Outside},
    },
    kit::*,
};

const WORDS: &str = "a private word about the weekend";

/// Whether `stored` holds `secret`, as it is or in a usual encoding.
fn holds(stored: &[u8], secret: &[u8]) -> bool {
    let encoded =
        [hex::encode(secret), STANDARD_NO_PAD.encode(secret), URL_SAFE_NO_PAD.encode(secret)];
    // The last character of base64 depends on what follows.
    let encoded = encoded.iter().map(|text| &text.as_bytes()[..text.len() - 1]);
    let spellings = encoded.chain([secret]).map(|bytes| {
        format!(
            "(?-u){}",
            bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect::<Vec<_>>().concat()
        )
    });
    regex::bytes::RegexSet::new(spellings).unwrap().is_match(stored)
}

/// Has Alice use every kind of secret, and returns them.
async fn use_secrets(anyone: &Caller, alice: &Person, bob: &Person) -> Vec<Vec<u8>> {
    let post = async |path: &str, body| alice.login.post(path, body).await.ok();
    let bot = format!("/v1/bots/{}", alice.bot);
    let invite = bob.invite().await;
    alice.joins(&invite).await;
    let notes = upload(alice, file("notes.txt", CONTENT)).await;
    alice.decides(&attach(alice, bob, &notes).await, "approved").await.ok();
    let link =
        bob.assistant.tool("get_attachment", json!({ "attachment_id": notes["id"] })).await.ok();
    let link = link["download_url"].str().rsplit('/').next().unwrap().to_owned();
    anyone
        .request("GET", &format!("/v1/files/{link}"))
        .send()
        .await
        .unwrap()
        .error_for_status()
        .unwrap();

    let outside = Outside::start().await;
    Household::add_calendar(anyone, &outside).await;
    let hook =
        json!({ "url": outside.url("/hook?key=in-the-query"), "headers": { "X-Key": HEADER } });
    alice.login.rest("PUT", &format!("{bot}/webhook"), hook).await.ok();
    post(&format!("{bot}/webhook/test"), json!({})).await;
    let signer = Signer::register(alice, "own.key", Clock::system()).await;
    let pem = to_pem(&signer.key).unwrap();
    alice
        .login
        .tool("enable_custody", json!({ "bot_id": signer.id, "private_key_pem": pem }))
        .await
        .ok();

    let mut made = vec![
        post(&format!("{bot}/webhook/secret"), json!({})).await["webhook_secret"].take(),
        alice.chooses_password().await,
        post(&format!("{bot}/access-tokens"), json!({ "label": "Blog", "tools": ["recall"] }))
            .await["token"]
            .take(),
        json!(Room::named(alice, &[bob]).await.ticket),
    ];
    made.extend([&alice.login, &alice.assistant, &signer.caller].map(|caller| json!(caller.token)));
    let known = [
        PASSWORD,
        OWN_PASSWORD,
        CALENDAR_PASSWORD,
        CONTENT,
        HEADER,
        "in-the-query",
        &invite,
        &link,
    ];
    let texts = made.iter().map(Json::str).chain(known).chain(pem.expose().lines().nth(1));
    texts.map(|text| text.as_bytes().to_vec()).chain([signer.key.to_bytes().to_vec()]).collect()
}

#[test]
fn no_secret_is_stored_or_logged_and_no_line_is_logged() {
    actix_web::rt::System::new().block_on(look_for_secrets());
}

async fn look_for_secrets() {
    let folder = TempDir::new().unwrap();
    let (data, log) = (folder.path().join("data"), folder.path().join("log"));
    let mut command = botsocial(folder.path());
    command.args(["serve", "--profile", "loadtest"]).envs([("LOG", "1"), ALLOW_PRIVATE]);
    let server = Process::start(command.stderr(File::create(&log).unwrap()));
    let anyone = Caller::anonymous(&server.url);
    let alice = Person::onboard(&anyone, "/v1/onboard", "alice").await;
    let bob = Person::onboard(&anyone, "/v1/onboard", "bob").await;
    let mut secrets = use_secrets(&anyone, &alice, &bob).await;
    alice.tells(&bob, WORDS).await;
    for (order, field) in
        [("make-code", "code"), ("reissue-token bob", "token"), ("reset-password dora", "password")]
    {
        let obeyed = run(folder.path(), &format!("admin {order} --json")).await.ok();
        secrets.push(serde_json::from_str::<Value>(&obeyed).unwrap()[field].str().into());
    }

    Database::file(&data.join("botsocial.db")).trap("INSERT", "messages");
    let line = json!({ "from_bot_id": alice.bot, "to": bob.bot, "text": format!("More: {WORDS}") });
    let failed = alice.login.request("POST", &format!("/v1/homes/{}/send", alice.bot)).json(&line);
    let id = failed.send().await.unwrap().headers()["x-request-id"].to_str().unwrap().to_owned();
    drop(server);

    let key = fs::read_to_string(data.join("kms.key")).unwrap();
    secrets.push(hex::decode(key.trim()).unwrap());
    assert!(holds(&stored_in(&data), secrets.last().unwrap()));
    fs::remove_file(data.join("kms.key")).unwrap();
    let everything = stored_in(folder.path());
    for secret in &secrets {
        assert!(!holds(&everything, secret), "{}", String::from_utf8_lossy(secret));
    }

    let log = fs::read_to_string(log).unwrap();
    assert!(holds(&everything, WORDS.as_bytes()) && !holds(log.as_bytes(), WORDS.as_bytes()));
    let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).expect(line));
    lines.filter(|line| line["span"]["request_id"] == *id).collect::<Value>().has(json!([
        { "level": "ERROR", "cause": "database: trapped" },
        { "message": "request", "method": "POST", "route": "/v1/homes/{home}/send", "status": 500 },
    ]));
}
