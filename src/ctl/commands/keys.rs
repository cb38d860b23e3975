//! The keys of babot/1, and this machine as the device that holds the owner's.

use botsocial_actors::Clock;

use super::{account::ask, prelude::*};
use crate::client::Answer;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// (owner) Show the owner's keys, or a friend's, and check that each vouches for the next.
    Keys {
        /// A handle, a Bot id or a relationship id.
        peer: Option<String>,
    },
    /// (owner) Move the owner's key to this machine, for good. It asks for their password.
    ///
    /// The server then holds no key of theirs, and each request and answer is approved here.
    TakeKey {
        /// The device that held it is lost. It also asks for a recovery code, and friends are told.
        #[arg(long)]
        lost: bool,
    },
    /// (owner) Move on to the next key.
    Rotate,
}

impl Command {
    pub async fn run(self, cx: &Session) -> Result<()> {
        let keys = match self {
            Self::Keys { peer: None } => cx.as_owner(&api::GetKeys {}).await?,
            Self::Keys { peer: Some(peer) } => {
                cx.as_owner(&api::GetFriendsKeys { handle: cx.friend(&peer).await?.peer.handle })
                    .await?
            }
            Self::TakeKey { lost } => {
                let password = ask("The owner's password")?.into();
                let recovery_code =
                    lost.then(|| ask("A recovery code")).transpose()?.map(Into::into);
                let key = cx.new_device_key()?;
                let keys = cx
                    .as_owner(&api::MoveCustody {
                        password,
                        new_public_key: key.offer().value,
                        recovery_code,
                    })
                    .await?;
                cx.keep_device_key(&key).map(|()| keys)?
            }
            Self::Rotate => rotate(cx).await?,
        };
        let (zone, breaks) = (cx.zone().await, keys.breaks());
        let text = Text::list(&keys.history, "There is no key.", |text, key| {
            text.line(format_args!(
                "{}  {}  {}  since {}",
                key.epoch,
                key.public_key,
                key.custody,
                zone.show(key.created_at)
            ));
            if breaks.contains(&key.epoch) {
                text.warning("The key before does not vouch for this one.");
            }
        });
        let mut json = keys.json()?;
        json["chain"] = json!({ "ok": breaks.is_empty(), "broken_at": breaks });
        cx.output.print(&json, &text)
    }
}

async fn rotate(cx: &Session) -> Result<Answer<api::Keys>> {
    let Some(device) = cx.device().await? else {
        return cx.as_owner(&api::RotateKey::default()).await;
    };
    let next = cx.new_device_key()?;
    let keys = cx
        .as_owner(&api::RotateKey { attestation: device.attest(&next, Clock::system().now())? })
        .await?;
    cx.keep_device_key(&next).map(|()| keys)
}
