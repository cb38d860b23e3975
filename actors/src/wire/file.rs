//! A file, as a line refers to it.

use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    id::{AttachmentId, BotId},
    untrusted::{Aside, Audience},
};

/// An uploaded file. A line that carries it is signed over all of these.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FileRef {
    pub id: AttachmentId,
    pub name: String,
    /// In bytes.
    pub size: i64,
    pub mime: String,
    /// Of its bytes, in lowercase hex.
    pub sha256: String,
}

/// The same for a file from a peer, whose name is a peer's words.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct PeersFile {
    id: AttachmentId,
    name: Option<String>,
    size: i64,
    mime: String,
    sha256: String,
    #[serde(flatten)]
    aside: Aside,
}

impl FileRef {
    /// Its size, as a length in memory.
    pub(crate) fn length(&self) -> usize {
        self.size.try_into().unwrap_or(usize::MAX)
    }

    pub fn shown_to(self, audience: Audience) -> PeersFile {
        let (Self { id, name, size, mime, sha256 }, mut aside) = (self, Aside::default());
        PeersFile { id, name: aside.pass(audience, "name", Some(name)), size, mime, sha256, aside }
    }

    /// Its size for people, such as `1.5 MB`.
    #[expect(clippy::cast_precision_loss, reason = "it is rounded anyway")]
    pub fn size_label(&self) -> String {
        match self.size {
            size @ ..1024 => format!("{size} B"),
            size @ ..1_048_576 => format!("{:.1} KB", size as f64 / 1024.0),
            size => format!("{:.1} MB", size as f64 / 1_048_576.0),
        }
    }
}

/// What a file will be, once its bytes have come.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Announced {
    pub bot: BotId,
    pub name: String,
    pub mime: String,
}

/// What a link lets its holder do.
#[derive(Debug, Clone, Serialize, Deserialize, AsExpression, FromSqlRow)]
#[diesel(sql_type = sql_types::Text)]
#[serde(rename_all = "snake_case")]
pub enum LinkPurpose {
    Upload(Announced),
    Download(AttachmentId),
}
