use crate::{
    ops::{bots::card::Face, prelude::*},
    wire::{name::BotRef, status::BotStatus},
};

/// Lists the active members of one of the owner's homes, oldest first.
#[derive(Deserialize, JsonSchema)]
pub struct ListHomeMembers {
    /// Its id or handle.
    home: BotRef,
}

#[derive(Serialize, JsonSchema)]
pub struct Members {
    members: Vec<Face>,
}

impl Operation for ListHomeMembers {
    const SPEC: Spec =
        Spec::named("list_home_members").get("/v1/homes/{home}/members").tool(Effect::Reads);
    type Context = Call;
    type Output = Members;

    async fn run(self, cx: &Call) -> Result<Members> {
        cx.read(move |db, cx| {
            let (home, bots) = (super::own(db, &cx.caller, &self.home)?, cx.caller.bots(db)?);
            let members = bots
                .iter()
                .filter(|bot| bot.is_member_of(&home) && bot.status == BotStatus::Active);
            Ok(Members {
                members: members.map(|member| Face::load(db, member)).collect::<Result<_>>()?,
            })
        })
        .await
    }
}
