use super::view::LocalRoom;
use crate::{
    ops::{
        free_text,
        prelude::*,
        tickets::terms::{self, Terms},
    },
    policy::reach,
    store::{Bot, RoomTicket},
    wire::{
        input::Deferred,
        name::{self, BotRef},
        room::RoomRef,
        room_fact::RoomFact,
        secret::Secret,
        status::BotStatus,
    },
};

/// Makes a link to a room that the caller's own client hosts. It has no deadline by default.
#[derive(Deserialize, JsonSchema)]
pub struct CreateLocalInvite {
    /// What the client calls the room: 1 to 64 letters, digits, `.`, `_`, `:` or `-`.
    room_id: RoomRef,
    /// Shown to anyone who has the link. It is cut to 60 characters.
    #[serde(default)]
    name: Deferred<Option<String>>,
    /// The id or handle of the Bot that invites. By default the oldest active home member.
    #[serde(default)]
    bot_id: Deferred<Option<String>>,
    /// Another way to name it.
    #[serde(default)]
    bot_handle: Deferred<Option<String>>,
    #[serde(default)]
    #[schemars(skip)]
    handle: Deferred<Option<String>>,
    #[serde(flatten)]
    terms: Terms,
}

#[derive(Serialize, JsonSchema)]
pub struct MintedLocal {
    #[serde(flatten)]
    room: LocalRoom,
    /// Shown once.
    ticket: Secret,
    url: Secret,
}

impl CreateLocalInvite {
    fn inviter(&self, db: &mut Db, cx: &Scope) -> Result<Bot> {
        let named = [
            self.bot_id.read("bot_id")?,
            self.bot_handle.read("bot_handle")?,
            self.handle.read("handle")?,
        ];
        let named = named.iter().find_map(|name| given(name.as_deref()));
        if let Some(name) = named {
            let bot = cx.caller.own_bot_named(db, &BotRef::from(name))?;
            return reach::check_live(bot.status).map(|()| bot);
        }
        let active = cx.caller.bots(db)?.into_iter().filter(|bot| bot.status == BotStatus::Active);
        let oldest = active.min_by_key(|bot| bot.home.is_none() || bot.is_home());
        oldest.ok_or_else(|| Code::BotNotFound.because("bot_id: you have no active Bot"))
    }
}

impl Operation for CreateLocalInvite {
    const SPEC: Spec = Spec::named("create_local_room_invite")
        .post("/v1/local-room-invites", 201)
        .also_connectors()
        .widens();
    type Context = Call;
    type Output = MintedLocal;

    async fn run(self, cx: &Call) -> Result<MintedLocal> {
        if let RoomRef::Face(_) = self.room_id {
            return Err(Code::FaceRoom
                .because("room_id: that is a face room, whose lead mints its tickets"));
        }
        // Clients put the name into prompts and markup, between characters such as these.
        let given_name = self.name.read("name");
        let name = given_name
            .clone()
            .unwrap_or_default()
            .and_then(|name| name::display_name(&name.replace(['[', ']', '<', '>', '"', '`'], "")));
        free_text::unheld(cx, "name", name.as_deref()).await?;
        free_text::unheld(cx, "room_id", Some(&self.room_id.to_string())).await?;

        let secret = Secret::random::<16>("");
        terms::within_budget(cx, move |tx, cx, budget| {
            let inviter = self.inviter(tx, cx)?;
            budget?;
            given_name.clone()?;
            let ticket = self.terms.draw(cx, &secret, self.room_id.clone(), inviter.id, None)?;
            let ticket = RoomTicket { seq: tx.next_seq(), name: name.clone(), ..ticket };
            tx.insert(&ticket)?;
            super::audit(
                tx,
                cx,
                &ticket,
                None,
                RoomFact::LocalInviteMinted { inviter_bot: inviter.id },
            )?;
            let url = format!("{}/r/{}/{}", cx.base_url, inviter.handle, secret.expose()).into();
            Ok(MintedLocal { room: LocalRoom::load(tx, &ticket)?, ticket: secret.clone(), url })
        })
        .await
    }
}
