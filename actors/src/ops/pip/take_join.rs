use crate::{
    effects::{
        friendships::{self, Ask},
        pip::remote::{self, Stranger},
    },
    federation::{Heard, residents},
    ops::{invites, prelude::*},
    outbound::until_current,
    policy::{limits::Limits, reach},
    store::{Invite, Relationship},
    wire::{
        capability::Capabilities,
        fact::Actor,
        pip::{
            fact::PipFact,
            federation::{Join, Purpose, Signed},
        },
        status::InviteStatus,
    },
};

pub const JOINS: &str = "/v1/federation/joins";

/// For a listed server: one of its owners joins an invite of this one. `docs/pip.md` gives the message.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct TakeJoin(Signed);

impl Operation for TakeJoin {
    const SPEC: Spec = Spec::named("federation_join").post(JOINS, 200);
    type Context = Visit;
    type Output = Signed;

    async fn run(self, cx: &Visit) -> Result<Signed> {
        let (heard, store) =
            (Heard::<Join>::open(cx.services(), &self.0, Purpose::Join)?, &cx.services().store);
        let report = until_current(async |_| {
            let (join, peer, limits) =
                (heard.contents.clone(), heard.peer.clone(), cx.services().limits.clone());
            let (server, resident) = (peer.origin.clone(), join.bot.clone());
            let joiner = store.read(move |db| residents::believe(db, &peer, resident)).await?;
            let admitted = store.commit(move |tx| {
                let friendship = admit(tx, &limits, &join, (&joiner, &server))?;
                residents::report(tx, &friendship)
            });
            admitted.await
        });
        heard.answer(cx.services(), Purpose::Joined, &report.await?)
    }
}

fn admit(
    tx: &mut Tx<'_>,
    limits: &Limits,
    join: &Join,
    (joiner, server): (&Stranger, &str),
) -> Result<Relationship> {
    let (invite, now) =
        (invites::by_code(tx, join.code.expose())?.ok_or_else(invites::unknown)?, tx.now());
    let known = tx.stand_in_named(&joiner.handle)?;
    let earlier = known
        .map(|known| friendships::live_between(tx, known.party(), invite.bot_id))
        .transpose()?
        .flatten();
    if let Some(earlier) = earlier {
        return if earlier.invite_id == Some(invite.id) {
            Ok(earlier)
        } else {
            Err(friendships::exists(&earlier))
        };
    }
    match invite.status_at(now) {
        InviteStatus::Active => reach::check_live(tx.bot_status(invite.bot_id)?)?,
        status => return Err(friendships::unavailable(status)),
    }

    let joiner = remote::stand_in(tx, joiner)?.party();
    let ask = Ask {
        requester: joiner,
        target: invite.inviter(),
        invite_id: Some(invite.id),
        message: join.message.clone().map(Into::into),
        requested: Capabilities::default(),
        offered: Capabilities::default(),
    };
    let mut request =
        Relationship { server: Some(server.to_owned()), ..friendships::ask(tx, limits, ask)? };
    tx.update(&Invite { uses: invite.uses + 1, ..invite.clone() })?;
    friendships::let_out(tx, &mut request)?;
    let fact = PipFact::JoinedRemotely { relationship_id: request.id, server };
    tx.audit(Actor::Bot(joiner.bot), invite.id, &[invite.owner_id], &fact.into()).map(|()| request)
}
