use super::read_profile::Profile;
use crate::{ops::prelude::*, wire::name::BotRef};

/// Reads the name, description and look of one of the owner's own Bots.
#[derive(Deserialize, JsonSchema)]
pub struct GetBotProfile {
    /// The oldest by default.
    bot_id: Option<BotRef>,
}

impl Operation for GetBotProfile {
    const SPEC: Spec = Spec::named("get_bot_profile").tool(Effect::Reads);
    type Context = Call;
    type Output = Profile;

    async fn run(self, cx: &Call) -> Result<Profile> {
        cx.read(move |db, cx| {
            let bot = match &self.bot_id {
                Some(name) => cx.caller.own_bot_named(db, name)?,
                None => cx.caller.own_bot_or_oldest(db, None)?,
            };
            Profile::load(db, cx, &bot)
        })
        .await
    }
}
