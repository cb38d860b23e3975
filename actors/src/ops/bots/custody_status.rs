use crate::{ops::prelude::*, store::BotKey, wire::name::Handle};

/// Says for which of the owner's Bots the server holds a key. Only those can send through this
/// connector.
#[derive(Deserialize, JsonSchema)]
pub struct CustodyStatus {}

#[derive(Serialize, JsonSchema)]
pub struct Custodies {
    bots: Vec<Custody>,
}

#[derive(Serialize, JsonSchema)]
struct Custody {
    bot_id: BotId,
    handle: Handle,
    custodial: bool,
    kid: Option<String>,
    since: Option<Timestamp>,
}

impl Operation for CustodyStatus {
    const SPEC: Spec = Spec::named("custody_status").tool(Effect::Reads);
    type Context = Call;
    type Output = Custodies;

    async fn run(self, cx: &Call) -> Result<Custodies> {
        cx.read(|db, cx| {
            let mut bots = Vec::new();
            for bot in cx.caller.bots(db)? {
                let held = db.keys_of(bot.id)?.into_iter().find(BotKey::in_custody);
                let (kid, since) = held.and_then(|key| Some((key.kid, key.custody_since?))).unzip();
                bots.push(Custody {
                    bot_id: bot.id,
                    handle: bot.handle,
                    custodial: kid.is_some(),
                    kid,
                    since,
                });
            }
            Ok(Custodies { bots })
        })
        .await
    }
}
