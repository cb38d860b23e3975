use std::time::Duration;

use super::view::InviteView;
use crate::{
    effects::cards,
    ops::{free_text, prelude::*},
    policy::{
        capabilities,
        limits::{self, DAY},
    },
    store::Invite,
    wire::{
        capability::Capabilities,
        card::CardSubject,
        envelope::EnvelopeType,
        input::{Lenient, Note, present},
        name::BotRef,
        seal::Place,
        secret::{self, Secret},
        status::InviteStatus,
    },
};

const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/// Makes a link with which a friend can connect to one of the owner's Bots. Give the owner the
/// `url` to pass on. On `dlp_blocked`, take the private details out of `message`.
#[derive(Deserialize, JsonSchema)]
pub struct CreateInvite {
    /// The id or handle of the Bot to share.
    bot_id: Option<BotRef>,
    /// Another way to name it.
    bot_handle: Option<BotRef>,
    /// Shown to anyone who has the link.
    message: Option<Note>,
    /// What the joiner gets besides `chat.public` and `profile.read`.
    offered_capabilities: Option<Vec<String>>,
    /// What the joiner is asked to give.
    requested_capabilities: Option<Vec<String>>,
    /// 1 by default, and at most 50.
    #[serde(default, deserialize_with = "present")]
    max_uses: Option<i64>,
    /// True by default. If false, each join waits for the owner's consent.
    #[serde(default, deserialize_with = "present")]
    auto_accept: Option<bool>,
    /// 1 to 720, and 72 by default.
    #[serde(default)]
    expires_in_hours: Lenient,
}

#[derive(Serialize, JsonSchema)]
pub struct CreatedInvite {
    #[serde(flatten)]
    invite: InviteView,
    /// For a Bot's invite: the card that its owner must approve first.
    #[serde(skip_serializing_if = "Option::is_none")]
    approval_id: Option<ApprovalId>,
}

impl CreateInvite {
    fn offered(&self) -> Result<Capabilities> {
        capabilities::grantable_list("offered_capabilities", self.offered_capabilities.as_deref())
    }

    fn max_uses(&self) -> i32 {
        self.max_uses.map_or(1, |uses| uses.clamp(1, 50).try_into().unwrap_or(1))
    }

    fn lifetime(&self) -> Duration {
        let hours = self.expires_in_hours.0.filter(|hours| *hours != 0.0).unwrap_or(72.0);
        Duration::from_hours(1).mul_f64(hours.clamp(1.0, 720.0))
    }
}

impl Operation for CreateInvite {
    const SPEC: Spec = Spec::named("create_invite")
        .post("/v1/invites", 201)
        .also_signed(EnvelopeType::InviteCreate)
        .tool(Effect::Outward)
        .two_step()
        .widens();
    type Context = Call;
    type Output = CreatedInvite;

    async fn summary(&self, cx: &Call) -> Result<Option<Summary>> {
        let (offered, named) = (self.offered()?, [self.bot_id.clone(), self.bot_handle.clone()]);
        if !super::needs_confirming(cx, &offered) {
            return Ok(None);
        }
        free_text::unheld(cx, "message", self.message.as_deref()).await?;
        let bot = cx
            .read(move |db, cx| {
                super::choose_bot(db, &cx.caller, named.each_ref().map(Option::as_ref))
            })
            .await?;
        let action = format!(
            "Make an invite link for {} that gives more than chat and profile.",
            bot.handle
        );
        Summary::new(action)
            .with("offered_capabilities", offered)?
            .with("max_uses", self.max_uses())
            .map(Some)
    }

    async fn run(self, cx: &Call) -> Result<CreatedInvite> {
        // A model's number is brought into range, and a program's mistake is pointed out.
        if cx.door == Door::Rest && self.max_uses.is_some_and(|uses| uses < 1) {
            return Err(Error::invalid("max_uses", "expected 1 or more"));
        }
        let offered = self.offered()?;
        let requested = capabilities::grantable_list(
            "requested_capabilities",
            self.requested_capabilities.as_deref(),
        )?;
        let held = free_text::for_card_or_unheld(cx, "message", self.message.as_deref()).await?;

        cx.commit(move |tx, cx| {
            let bot = super::choose_bot(
                tx,
                &cx.caller,
                [self.bot_id.as_ref(), self.bot_handle.as_ref()],
            )?;
            let (now, budget) = (tx.now(), cx.limits().invites_per_owner_per_day);
            if limits::is_full(tx.invites_made_since(bot.owner_id, now - DAY)?, budget) {
                let advice =
                    format!("an owner may make {budget} invites a day; use an earlier one");
                return Err(Code::RateLimited.because(advice).retry_after(Duration::from_hours(1)));
            }
            let (id, code) = (InviteId::new(now), Secret::drawn_from(ALPHABET, 12));
            let invite = Invite {
                id,
                seq: tx.next_seq(),
                fingerprint: secret::fingerprint(code.expose()),
                sealed_code: cx
                    .services
                    .master_key
                    .seal(Place::InviteCode(id), code.expose().as_bytes())?,
                owner_id: bot.owner_id,
                bot_id: bot.id,
                made_by_bot: held.is_some(),
                status: if held.is_some() {
                    InviteStatus::PendingOwner
                } else {
                    InviteStatus::Active
                },
                offered: offered.clone(),
                requested: requested.clone(),
                message: self.message.clone().map(Into::into),
                auto_accept: self.auto_accept.unwrap_or(true),
                uses: 0,
                max_uses: self.max_uses(),
                created_at: now,
                expires_at: now + self.lifetime(),
            };
            tx.insert(&invite)?;
            let Invite { max_uses, status, .. } = invite;
            let fact =
                Fact::InviteCreated { offered: &offered, requested: &requested, max_uses, status };
            tx.audit(cx.actor, id, &[bot.owner_id], &fact)?;

            let card = held.clone().map(|found| {
                cards::draw(bot.party(), CardSubject::Invite(id), None, found, DAY, now)
            });
            let approval_id = card.map(|card| cards::raise(tx, card)).transpose()?;
            Ok(CreatedInvite { invite: InviteView::load(tx, cx, invite)?, approval_id })
        })
        .await
    }
}
