//! `botctl export-audit` and `botctl verify-audit`.

use std::{
    fmt::Write,
    fs,
    path::{self, Path, PathBuf},
};

use super::prelude::*;
use crate::{
    client::{AuditExport, PublicKey},
    ctl::{home::Draft, output::Output},
};

#[derive(Debug, Args)]
pub struct ExportAudit {
    /// A new file. Keep the old ones: it is by comparing two that a rewrite shows.
    file: PathBuf,
}

impl ExportAudit {
    pub async fn run(self, cx: &Session) -> Result<()> {
        ensure!(!self.file.exists(), "{} already exists; name a new file", self.file.display());
        let draft = Draft::of(path::absolute(&self.file)?)?;
        let key = cx.as_owner(&api::DescribePlatform {}).await?.platform_key.public_key;
        let (mut pages, mut call) =
            (String::new(), api::ExportAudit { limit: Some(5_000), before: None });
        loop {
            let page = cx.as_owner(&call).await?;
            writeln!(pages, "{}", page.json()?)?;
            let next = page.proof.statement.next_before;
            // A server that does not move on would be asked for ever.
            if next.is_none_or(|next| call.before.is_some_and(|before| next >= before)) {
                break;
            }
            call.before = next;
        }
        // One that does not verify is kept too, as evidence.
        draft.save(&pages)?;
        report(cx.output, &AuditExport::verify(&pages, &key)?, key)
    }
}

#[derive(Debug, Args)]
pub struct VerifyAudit {
    /// What `export-audit` or the console saved.
    file: PathBuf,
    /// The server's `platform_key.public_key`, from when you trusted it. `export-audit` prints it.
    #[arg(long, allow_hyphen_values = true)]
    key: PublicKey,
    /// An earlier export, all of which must still be there.
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
}

impl VerifyAudit {
    pub fn run(self, output: Output) -> Result<()> {
        let read = |file: &Path| {
            let verify = || anyhow::Ok(AuditExport::verify(&fs::read_to_string(file)?, &self.key)?);
            verify().with_context(|| file.display().to_string())
        };
        let export = read(&self.file)?;
        if let Some(earlier) = self.against.as_deref().map(read).transpose()? {
            ensure!(
                earlier.checkpoint.ts <= export.checkpoint.ts,
                "--against names the later of the two exports; swap them"
            );
            export.extends(&earlier)?;
        }
        report(output, &export, self.key)
    }
}

fn report(output: Output, export: &AuditExport, key: PublicKey) -> Result<()> {
    let AuditExport { owner_id, checkpoint, hashes } = export;
    let (records, at) = (hashes.len(), checkpoint.ts);
    let json = json!({ "ok": true, "owner_id": owner_id, "records": records, "key": key, "checkpoint": checkpoint });
    let mut text =
        Text::done(format_args!("All {records} records of {owner_id} up to {at} are as signed"));
    output.print(&json, text.field("The server's key", Some(key)))
}
