use crate::{
    effects::attachments,
    ops::prelude::*,
    store::Attachment,
    wire::{file::FileRef, name::Handle},
};

/// Lists the files that the owner's Bots have uploaded, newest first, and the space that they take.
#[derive(Deserialize, JsonSchema)]
pub struct ListAttachments {}

#[derive(Serialize, JsonSchema)]
pub struct Attachments {
    attachments: Vec<FileRow>,
    used_bytes: i64,
    limit_bytes: i64,
}

#[derive(Serialize, JsonSchema)]
pub struct FileRow {
    #[serde(flatten)]
    file: FileRef,
    bot: Uploader,
    /// The line that carries it. Null while it is spare.
    message_id: Option<MessageId>,
    created_at: Timestamp,
    expires_at: Timestamp,
}

#[derive(Serialize, JsonSchema)]
struct Uploader {
    id: BotId,
    handle: Handle,
}

impl FileRow {
    pub fn load(db: &mut Db, file: &Attachment) -> Result<Self> {
        let Attachment { bot_id: id, message_id, created_at, expires_at, .. } = *file;
        Ok(Self {
            file: file.reference(),
            bot: Uploader { id, handle: db.get(id)?.handle },
            message_id,
            created_at,
            expires_at,
        })
    }
}

impl Operation for ListAttachments {
    const SPEC: Spec = Spec::named("list_attachments")
        .get("/v1/attachments")
        .also_connectors()
        .tool(Effect::Local);
    type Context = Call;
    type Output = Attachments;

    async fn run(self, cx: &Call) -> Result<Attachments> {
        cx.commit(|tx, cx| {
            let mut files = attachments::tidy(tx, cx.caller.owner)?;
            files.retain(|file| cx.caller.covers(file.uploader()));
            Ok(Attachments {
                attachments: files
                    .iter()
                    .map(|file| FileRow::load(tx, file))
                    .collect::<Result<_>>()?,
                used_bytes: files.iter().map(|file| file.size).sum(),
                limit_bytes: cx.limits().file_budget(),
            })
        })
        .await
    }
}
