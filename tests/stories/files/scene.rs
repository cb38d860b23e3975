//! Steps that these stories share.

use std::{fs, path::PathBuf};

use base64::{Engine, engine::general_purpose::STANDARD};
use sha2::{Digest, Sha256};

use crate::kit::*;

pub const KIB: usize = 1024;
pub const MIB: usize = 1024 * KIB;

pub const UPLOADS: &str = "/v1/attachments";
pub const NOTES: &[u8] = b"Bring the blue racket and two cans of balls.";

/// Well-formed, and nobody's.
pub const UNKNOWN_FILE: &str = "att_01ARZ3NDEKTSV4RRFFQ69G5FAV";

/// Files of at most 1 MiB, and 2 MiB for each owner.
pub const CRAMPED: &[(&str, &str)] =
    &[("BOTSOCIAL_ATTACHMENT_MAX_MB", "1"), ("BOTSOCIAL_ATTACHMENT_BUDGET_MB", "2")];

pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// A text of `size` bytes.
pub fn prose(size: usize) -> Vec<u8> {
    NOTES.iter().copied().cycle().take(size).collect()
}

/// The input of an upload.
pub fn upload_of(name: &str, bytes: &[u8]) -> Value {
    json!({ "name": name, "content_base64": STANDARD.encode(bytes) })
}

/// `object` with one member set.
pub fn with(mut object: Value, name: &str, value: impl Into<Value>) -> Value {
    object[name] = value.into();
    object
}

pub async fn offers(owner: &Person, name: &str, bytes: &[u8]) -> Answer {
    owner.login.post(UPLOADS, upload_of(name, bytes)).await
}

/// Uploads a file, and returns its reference.
pub async fn uploads(owner: &Person, name: &str, bytes: &[u8]) -> Value {
    offers(owner, name, bytes).await.with_status(201)["attachment"].take()
}

pub async fn notes_of(owner: &Person) -> Value {
    uploads(owner, "notes.txt", NOTES).await
}

/// The arguments of `send_as_member` for a line with `files`.
pub fn line_with(sender: &Person, friend: &Person, files: Value) -> Value {
    let line = json!({ "from_bot_id": sender.bot, "to": friend.handle, "text": "Here it is" });
    with(line, "attachments", files)
}

pub async fn attaches(sender: &Person, friend: &Person, file: &Value) -> Answer {
    sender.assistant.tool("send_as_member", line_with(sender, friend, json!([file]))).await
}

/// Drafts a line with `file` and approves it. Returns the answer to the draft.
pub async fn delivers(sender: &Person, friend: &Person, file: &Value) -> Value {
    let held = attaches(sender, friend, file).await.ok();
    sender.decides(&held, "approved").await.ok();
    held
}

/// Alice, Bob, and the reference of the notes that she has delivered to him.
pub async fn delivered(world: &World) -> (Person, Person, Value) {
    let (alice, bob, _) = world.friends().await;
    let file = notes_of(&alice).await;
    delivers(&alice, &bob, &file).await;
    (alice, bob, file)
}

pub async fn approves_edited(owner: &Person, held: &Value, edit: Value) -> Answer {
    let path = format!("/v1/approvals/{}/decision", held["message"]["approval_id"].str());
    let decision = json!({ "decision": "approved_with_edits" });
    owner.login.post(&path, with(decision, "edited_payload", edit)).await
}

pub fn path_of(file: &Value) -> String {
    format!("{UPLOADS}/{}", file["id"].str())
}

/// The arguments of a tool that takes `file`.
pub fn naming(file: &Value) -> Value {
    json!({ "attachment_id": file["id"] })
}

pub fn content(answer: &Value) -> Vec<u8> {
    STANDARD.decode(answer["content_base64"].str()).unwrap()
}

/// The bytes of `file`, read by REST.
pub async fn reads(reader: &Caller, file: &Value) -> Vec<u8> {
    content(&reader.get(&path_of(file)).await.with_status(200))
}

pub async fn cannot_find(reader: &Caller, file: &Value) -> Value {
    reader.get(&path_of(file)).await.refused(404, "attachment_not_found")
}

pub async fn stock(owner: &Person) -> Value {
    owner.login.get(UPLOADS).await.with_status(200)
}

pub fn vault(world: &World) -> PathBuf {
    world.data_dir().join("botsocial.db.files")
}

/// The sealed bytes of each file.
pub fn sealed(world: &World) -> Vec<Vec<u8>> {
    match fs::read_dir(vault(world)) {
        Ok(files) => files.filter_map(|file| fs::read(file.unwrap().path()).ok()).collect(),
        Err(_) => world.home.database("botsocial.db").bytes("SELECT sealed FROM attachment_bytes"),
    }
}

/// Whether the files on disk come to number `count`. They go a moment after their rows do.
pub async fn disk_holds(world: &World, count: usize) -> bool {
    eventually(async || {
        world.anyone.get("/v1/platform").await.ok();
        sealed(world).len() == count
    })
    .await
}

/// The path of a link.
pub fn link(url: &Value) -> String {
    url::Url::parse(url.str()).unwrap().path().to_owned()
}

pub async fn upload_link(assistant: &Caller, name: &str) -> String {
    link(&assistant.tool("upload_attachment", json!({ "name": name })).await.ok()["upload_url"])
}

pub async fn download_link(assistant: &Caller, file: &Value) -> String {
    link(&assistant.tool("get_attachment", naming(file)).await.ok()["download_url"])
}

pub async fn put(world: &World, link: &str, bytes: &[u8]) -> Answer {
    Caller::send(world.anyone.request("PUT", link).body(bytes.to_vec())).await
}

/// The bytes behind a download link.
pub async fn fetch(world: &World, link: &str) -> Vec<u8> {
    let response = world.anyone.request("GET", link).send().await.unwrap();
    assert_eq!(response.status(), 200);
    response.bytes().await.unwrap().into()
}

/// The holder of a new connector token.
pub async fn connector(owner: &Person, wishes: Value) -> Caller {
    owner.login.holding(&owner.login.post("/v1/connector-tokens", wishes).await.ok()["token"])
}

pub async fn host(owner: &Person) -> Caller {
    connector(owner, json!({ "attest_typed_by_owner": true })).await
}

pub async fn stops(owner: &Person) {
    owner.login.post("/v1/emergency-stop", json!({ "bot_id": owner.bot })).await.ok();
}
