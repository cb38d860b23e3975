use base64::{Engine, engine::general_purpose::STANDARD};
use bytes::Bytes;

use super::{
    intake::{self, Uploaded},
    links,
};
use crate::{
    ops::{free_text, prelude::*},
    policy::{files, reach},
    runtime::threads::blocking,
    wire::{
        file::{Announced, LinkPurpose},
        secret::Secret,
    },
};

/// Stores a file to send with a line: text, CSV, JSON, PDF, a picture or an Office file, of up to
/// 20 MiB. Do not type out a real file: leave `content_base64` out, and `PUT` its bytes to the
/// `upload_url` that you get. Pass the `attachment` of either answer whole in a line's `attachments`.
#[derive(Deserialize, JsonSchema)]
pub struct UploadAttachment {
    /// The Bot that will send it. The oldest active one by default.
    bot_id: Option<BotId>,
    #[schemars(required)]
    name: Option<String>,
    /// By default the type that the name's extension stands for.
    mime: Option<String>,
    /// Standard base64, padded and on one line.
    content_base64: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Upload {
    Stored(Uploaded),
    Awaited {
        /// It takes one `PUT` of the file's bytes, with no token.
        upload_url: Secret,
        expires_at: Timestamp,
    },
}

impl UploadAttachment {
    async fn uploader(&self, cx: &Call) -> Result<BotId> {
        let named = cx.caller.as_bot().or(self.bot_id);
        let bot = cx.read(move |db, cx| {
            if let Some(id) = named {
                cx.caller.own_bot(db, id)
            } else {
                let best = cx.caller.bots(db)?.into_iter().min_by_key(|bot| bot.status);
                best.ok_or_else(|| Code::BotNotFound.because("bot_id: you have no Bot yet"))
            }
        });
        let bot = bot.await?;
        reach::check_live(bot.status).map(|()| bot.id)
    }

    fn announce(&self, bot: BotId) -> Result<Announced> {
        let name = files::name(self.name.as_deref().unwrap_or_default())?;
        let mime = files::mime(&name, self.mime.as_deref())?.to_owned();
        free_text::check_name("name", &name)?;
        Ok(Announced { bot, name, mime })
    }
}

fn decode(content: &[u8]) -> Result<Vec<u8>> {
    // With room for the seal's tag, so that adding it copies nothing.
    let mut bytes = Vec::with_capacity(content.len() / 4 * 3 + 32);
    let decoded = STANDARD.decode_vec(content, &mut bytes);
    decoded.map(|()| bytes).map_err(|_| {
        Error::invalid(
            "content_base64",
            "expected standard base64, padded and with no spaces or line ends",
        )
    })
}

impl Operation for UploadAttachment {
    const SPEC: Spec = Spec::named("upload_attachment")
        .post("/v1/attachments", 201)
        .also_bots()
        .tool(Effect::Local)
        .takes_file();
    type Context = Call;
    type Output = Upload;

    async fn run(mut self, cx: &Call) -> Result<Upload> {
        let (bot, limits) = (self.uploader(cx).await?, &cx.services().limits);
        let content = cx.bulk.content.clone().or(self.content_base64.take().map(Bytes::from));
        let Some(content) = content else {
            if cx.door == Door::Rest {
                return Err(Error::invalid("content_base64", "give the file's bytes in base64"));
            }
            let announced = self.announce(bot)?;
            let link = cx.commit(move |tx, cx| {
                links::issue(tx, cx, &LinkPurpose::Upload(announced.clone()))
            });
            let (upload_url, expires_at) = link.await?;
            return Ok(Upload::Awaited { upload_url, expires_at });
        };
        if content.len() > limits.largest_file_in_base64() {
            return Err(intake::too_large(limits));
        }
        let bytes = blocking(move || decode(&content)).await?;
        intake::check_size(limits, &bytes)?;
        let upload = (cx.authority(), self.announce(bot)?);
        let stored = intake::store(cx.platform.services.clone(), upload, bytes, |_| Ok(()));
        stored.await.map(Upload::Stored)
    }
}
