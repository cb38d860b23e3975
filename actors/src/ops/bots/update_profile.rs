use super::{card::BotCard, look::LookChange};
use crate::{
    ops::{free_text, prelude::*},
    policy::reach,
    wire::{
        input::{Patch, present},
        untrusted::Audience,
    },
};

const LONGEST_DESCRIPTION: usize = 280;

/// Changes how one of the owner's Bots presents itself to friends. Fields that are left out stay,
/// and null clears the last three. On `dlp_blocked`, take the private details out.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateBotProfile {
    /// The oldest by default.
    bot_id: Option<BotId>,
    #[serde(default, deserialize_with = "present")]
    display_name: Option<String>,
    /// At most 280 characters.
    #[serde(default)]
    #[schemars(with = "Option<String>")]
    description: Patch<serde_json::Value>,
    /// A preset's name, one emoji, or a PNG, JPEG or WebP as a data URL of at most 64 KiB.
    #[serde(default)]
    avatar: Patch<String>,
    /// `#rrggbb`.
    #[serde(default)]
    color: Patch<String>,
}

/// The description without control characters, other than line ends.
fn description(given: Patch<serde_json::Value>) -> Result<Patch<String>> {
    let invalid = || {
        Code::InvalidDescription.because(format!(
            "description: give a text of at most {LONGEST_DESCRIPTION} characters"
        ))
    };
    let text = match given {
        Patch::Keep => Patch::Keep,
        Patch::Clear => Patch::Clear,
        Patch::Set(value) => Patch::Set(value.as_str().ok_or_else(invalid)?.replace("\r\n", "\n")),
    };
    text.checked(|text| {
        let text = text.replace(|c: char| c.is_control() && c != '\n', " ").trim().to_owned();
        Some(text)
            .filter(|text| text.encode_utf16().count() <= LONGEST_DESCRIPTION)
            .ok_or_else(invalid)
    })
}

impl Operation for UpdateBotProfile {
    const SPEC: Spec = Spec::named("update_bot_profile")
        .route(Method::Patch, "/v1/bots/{bot_id}/profile", 200)
        .also_connectors()
        .tool(Effect::Outward)
        .widens();
    type Context = Call;
    type Output = BotCard;

    async fn run(self, cx: &Call) -> Result<BotCard> {
        let id = cx.read(move |db, cx| cx.caller.own_bot_or_oldest(db, self.bot_id)).await?.id;
        if self.display_name.is_none()
            && self.description.is_kept()
            && self.avatar.is_kept()
            && self.color.is_kept()
        {
            return Err(Error::invalid("body", "give display_name, description, avatar or color"));
        }
        let display_name = free_text::new_display_name(cx, self.display_name.as_deref()).await?;
        let (description, look) =
            (description(self.description)?, LookChange::new(self.avatar, self.color)?);
        free_text::unheld(cx, "description", description.value().map(String::as_str)).await?;
        free_text::unheld(cx, "avatar", look.preset()).await?;

        cx.commit(move |tx, cx| {
            let mut bot = tx.get(id)?;
            reach::check_live(bot.status)?;
            let mut changes = look.write(tx, id)?;
            if let Some(name) = &display_name {
                bot.display_name.clone_from(name);
                changes.insert("display_name".to_owned(), name.as_str().into());
                tx.raise_version(bot.owner_id)?;
            }
            if description.apply(&mut bot.description) {
                changes.insert(
                    "description".to_owned(),
                    bot.description.as_ref().map_or("cleared", |_| "set").into(),
                );
            }
            tx.update(&bot)?;
            tx.audit(cx.actor, id, &[bot.owner_id], &Fact::ProfileUpdated(&changes))?;
            BotCard::with_look(tx, Audience::Program, id)
        })
        .await
    }
}
