//! Links with which an assistant moves a file that it cannot type out. Each does no more than the
//! token that asked for it still could.

use std::{sync::Arc, time::Duration};

use super::{get, intake};
use crate::{
    Platform,
    access::{Authority, Principal},
    files::Bulk,
    ops::prelude::*,
    policy::limits,
    runtime::threads::blocking,
    store::Token,
    wire::{
        file::{Announced, LinkPurpose},
        secret::{self, Secret},
    },
};

const LIFETIME: Duration = Duration::from_mins(10);

/// A new link, and when it lapses.
pub(super) fn issue(
    tx: &mut Tx<'_>,
    cx: &Scope,
    purpose: &LinkPurpose,
) -> Result<(Secret, Timestamp)> {
    let (link, now, most) = (Secret::random::<32>(""), tx.now(), cx.limits().file_links_per_token);
    if limits::is_full(tx.file_link_count(cx.caller.token, now)?, most) {
        return Err(Code::RateLimited
            .because(format!("{most} links to files are live; let some lapse"))
            .retry_after(LIFETIME));
    }
    tx.insert_file_link(
        &secret::fingerprint(link.expose()),
        cx.caller.token,
        purpose,
        now + LIFETIME,
    )?;
    Ok((format!("{}/v1/files/{}", cx.base_url, link.expose()).into(), now + LIFETIME))
}

fn unknown() -> Error {
    Code::NotFound.because("that link is wrong, used or over; ask for a new one")
}

fn follow(db: &mut Db, fingerprint: &[u8], now: Timestamp) -> Result<(Principal, LinkPurpose)> {
    let (token, purpose) = db.file_link(fingerprint, now)?.ok_or_else(unknown)?;
    let token = db.find(token)?.filter(Token::is_live).ok_or_else(unknown)?;
    Ok((Principal::from(&token), purpose))
}

/// An upload by link whose bytes may now be read.
pub struct AwaitedFile {
    platform: Arc<Platform>,
    fingerprint: Vec<u8>,
    caller: Principal,
    announced: Announced,
    asked_at: Timestamp,
    bulk: Bulk,
}

/// A file on its way out.
pub struct Download {
    /// Its name.
    pub name: String,
    /// Its type.
    pub mime: String,
    /// Its content.
    pub bytes: Vec<u8>,
    /// To be kept until the content has been sent.
    pub bulk: Bulk,
}

impl Platform {
    /// The most bytes that a file may have.
    pub fn largest_file(&self) -> usize {
        self.services.limits.largest_file()
    }

    /// The refusal of a larger one.
    pub fn file_too_large(&self) -> Error {
        intake::too_large(&self.services.limits)
    }

    /// Waits until `caller` may have a file of `size` bytes in memory, for as long as `bulk` lives.
    pub async fn make_room(&self, bulk: &Bulk, caller: &Principal, size: usize) -> Result<()> {
        let _waiting = self.shares.requests.admit(caller.into())?;
        self.file_turns.make_room(bulk, caller.owner, size).await
    }

    /// Checks an upload link, and waits until a file of `size` bytes may be read.
    pub async fn await_file(self: &Arc<Self>, link: &str, size: usize) -> Result<AwaitedFile> {
        let (caller, LinkPurpose::Upload(announced)) = self.follow(link).await? else {
            return Err(unknown());
        };
        let (fingerprint, asked_at, bulk) =
            (secret::fingerprint(link), self.clock().now(), Bulk::default());
        self.services.check_disk(size)?;
        self.make_room(&bulk, &caller, size).await?;
        Ok(AwaitedFile { platform: self.clone(), fingerprint, caller, announced, asked_at, bulk })
    }

    /// The file behind a download link.
    pub async fn download(&self, link: &str) -> Result<Download> {
        let (caller, LinkPurpose::Download(id)) = self.follow(link).await? else {
            return Err(unknown());
        };
        let (bulk, services) = (Bulk::default(), self.services.clone());
        let authority = Authority::of(&caller, None);
        let read = services
            .store
            .commit(move |tx| authority.exercise(tx, |tx| get::take(tx, &caller, id, None)));
        let file = read.await?.file;
        self.make_room(&bulk, &caller, file.length()).await?;
        blocking(move || {
            let bytes = services.vault.get(&services.master_key, &file)?;
            Ok(Download { name: file.name, mime: file.mime, bytes, bulk })
        })
        .await
    }

    async fn follow(&self, link: &str) -> Result<(Principal, LinkPurpose)> {
        self.timer.catch_up(&self.services).await;
        let (fingerprint, now) = (secret::fingerprint(link), self.clock().now());
        self.services.store.read(move |db| follow(db, &fingerprint, now)).await
    }
}

impl AwaitedFile {
    /// Stores `bytes`, which spends the link. The answer is that of any upload, as JSON.
    pub async fn deliver(self, bytes: Vec<u8>) -> Result<String> {
        let Self { platform, fingerprint, caller, announced, asked_at, bulk } = self;
        let spend = move |tx: &mut Tx<'_>| {
            follow(tx, &fingerprint, asked_at).and_then(|_| tx.delete_file_link(&fingerprint))
        };
        // It runs to its end, whatever its client does.
        let stored = tokio::spawn(async move {
            let _turn = bulk;
            intake::store(
                platform.services.clone(),
                (Authority::of(&caller, None), announced),
                bytes,
                spend,
            )
            .await
        });
        Ok(serde_json::to_string(&stored.await.map_err(Error::internal)??)?)
    }
}
