use super::card::BotCard;
use crate::{
    effects::grants,
    ops::prelude::*,
    policy::reach::{self, Denial},
    store::Bot,
    wire::{capability::Capability, status::BotStatus},
};

/// Reads the profile of an own Bot, of a room-mate, or of a friend's that has granted `profile.read`.
#[derive(Deserialize, JsonSchema)]
pub struct ReadProfile {
    bot_id: BotId,
}

#[derive(Serialize, JsonSchema)]
pub struct Profile {
    #[serde(flatten)]
    card: BotCard,
    owner_timezone: String,
}

impl Profile {
    pub fn load(db: &mut Db, cx: &Scope, bot: &Bot) -> Result<Self> {
        Ok(Self {
            card: BotCard::with_look(db, cx.caller.audience_for(bot.owner_id), bot.id)?,
            owner_timezone: db.get(bot.owner_id)?.timezone,
        })
    }
}

/// Refuses unless a room or a friendship lets `reader` read the profile of `bot`.
fn check_reader(db: &mut Db, reader: BotId, bot: &Bot) -> Result<()> {
    for (room, _) in db.room_mates_owned_by(reader, bot.owner_id)? {
        if db.room_grant(&room, bot.id, reader)?.is_some_and(|grant| !grant.is_reply_only()) {
            return Ok(());
        }
    }
    let friendship = db.friendship(reader, bot.id)?.ok_or(Denial::NoRelationship)?;
    reach::check_not_removed(bot.status)?;
    if grants::held_by(db, friendship.id, reader)?
        .iter()
        .all(|grant| grant.capability != Capability::ProfileRead)
    {
        let refusal =
            Code::CapabilityNotGranted.because("that Bot's owner has not granted profile.read");
        return Err(refusal.with("suggestion", "request_grant"));
    }
    Ok(())
}

impl Operation for ReadProfile {
    const SPEC: Spec = Spec::named("read_profile").get("/v1/bots/{bot_id}/profile").also_bots();
    type Context = Call;
    type Output = Profile;

    async fn run(self, cx: &Call) -> Result<Profile> {
        let id = self.bot_id;
        let read = cx.read(move |db, cx| {
            let unknown = || Code::BotNotFound.because("bot_id: you know of no such Bot");
            let bot = db.find(id)?.ok_or_else(unknown)?;
            if cx.caller.covers(bot.party()) {
                return Profile::load(db, cx, &bot);
            }
            if let Some(reader) = cx.caller.as_bot() {
                return check_reader(db, reader, &bot).and_then(|()| Profile::load(db, cx, &bot));
            }
            let mut readers =
                cx.caller.bots(db)?.into_iter().filter(|own| own.status == BotStatus::Active);
            readers.find(|own| check_reader(db, own.id, &bot).is_ok()).ok_or_else(unknown)?;
            Profile::load(db, cx, &bot)
        });
        let profile = read.await;
        if let Some(code @ Code::NoRelationship) = profile.as_ref().err().map(Error::code) {
            cx.commit(move |tx, cx| {
                tx.audit(cx.actor, id, &[cx.caller.owner], &Fact::PolicyDenied { code })
            })
            .await?;
        }
        profile
    }
}
