use serde_json::Value;

use super::me::Identity;
use crate::{
    ops::{free_text, prelude::*},
    policy::{quiet::QuietHours, screen::Terms},
    wire::{
        input::{Patch, Text, present},
        status::{BotStatus, Decisions},
        time::zone_name,
    },
};

const MOST_TERMS: usize = 200;

/// Changes the owner's settings. If any field is bad, none is written.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateSettings {
    #[serde(default, deserialize_with = "present")]
    display_name: Option<String>,
    /// The Bot that is told of new cards. Null clears it.
    #[serde(default)]
    notify_bot_id: Patch<BotId>,
    /// From this `HH:MM` in the owner's zone, that Bot is not told. Send it with `quiet_end`.
    #[serde(default)]
    quiet_start: Patch<String>,
    /// Then it gets one digest. Null in both clears the quiet hours.
    #[serde(default)]
    quiet_end: Patch<String>,
    /// An IANA zone.
    timezone: Option<String>,
    /// Replaces the words that hold a line for the owner, in any case or spacing. At most 200.
    #[serde(default, deserialize_with = "present")]
    sensitive_terms: Option<Vec<Text<0, 200>>>,
    #[serde(default)]
    #[schemars(with = "Option<bool>")]
    auto_approve_face_rooms: Value,
    /// Answers a friend's `scheduling.read` at once, with free times in office hours of the next 14 days.
    auto_share_availability: Option<bool>,
    /// With `console`, a plain connector can only refuse, stop and narrow.
    decisions: Option<Decisions>,
}

/// Checked settings that are about to be written.
#[derive(Default)]
pub struct NewSettings {
    pub display_name: Option<String>,
    pub notify_bot_id: Patch<BotId>,
    pub quiet_hours: Patch<QuietHours>,
    pub timezone: Option<String>,
    pub sensitive_terms: Option<Terms>,
    pub auto_approve_face_rooms: Option<bool>,
    pub auto_share_availability: Option<bool>,
    pub decisions: Option<Decisions>,
}

impl NewSettings {
    pub fn write(&self, tx: &mut Tx<'_>, cx: &Scope) -> Result<()> {
        fn set<T: Clone>(setting: &mut T, given: Option<&T>) -> bool {
            given.map(|value| setting.clone_from(value)).is_some()
        }

        if let Some(&id) = self.notify_bot_id.value() {
            let own = tx
                .find(id)?
                .filter(|bot| cx.caller.covers(bot.party()) && bot.status != BotStatus::Revoked);
            own.ok_or_else(|| Error::invalid("notify_bot_id", "give the id of one of your Bots"))?;
        }
        let mut owner = tx.get(cx.caller.owner)?;
        let quiet = self.quiet_hours.apply(&mut owner.quiet_hours);
        let written = [
            ("display_name", set(&mut owner.display_name, self.display_name.as_ref())),
            ("notify_bot_id", self.notify_bot_id.apply(&mut owner.notify_bot_id)),
            ("quiet_start", quiet),
            ("quiet_end", quiet),
            ("timezone", set(&mut owner.timezone, self.timezone.as_ref())),
            ("sensitive_terms", set(&mut owner.sensitive_terms, self.sensitive_terms.as_ref())),
            (
                "auto_approve_face_rooms",
                set(&mut owner.auto_approve_face_rooms, self.auto_approve_face_rooms.as_ref()),
            ),
            (
                "auto_share_availability",
                set(&mut owner.auto_share_availability, self.auto_share_availability.as_ref()),
            ),
            ("decisions", set(&mut owner.decisions, self.decisions.as_ref())),
        ];
        let fields: Vec<_> =
            written.into_iter().filter_map(|(name, written)| written.then_some(name)).collect();
        if fields.is_empty() {
            return Ok(());
        }
        // Cards that were held back may be due now, or have a Bot to go to.
        owner.due_at = Some(tx.now());
        tx.update(&owner)?;
        tx.raise_version(owner.id)?;
        let sensitive_terms = self.sensitive_terms.as_ref().map(|terms| terms.0.len());
        let fact = Fact::OwnerSettingsUpdated {
            fields: &fields,
            sensitive_terms,
            auto_approve_face_rooms: self.auto_approve_face_rooms,
        };
        tx.audit(cx.actor, owner.id, &[owner.id], &fact)
    }
}

fn quiet_hours(start: Patch<String>, end: Patch<String>) -> Result<Patch<QuietHours>> {
    let hours = match (start, end) {
        (Patch::Keep, Patch::Keep) => Some(Patch::Keep),
        (Patch::Clear, Patch::Clear) => Some(Patch::Clear),
        (Patch::Set(start), Patch::Set(end)) => QuietHours::new(&start, &end).map(Patch::Set),
        _ => None,
    };
    hours.ok_or_else(|| {
        Error::invalid(
            "quiet_start",
            "send it with quiet_end: two different times as HH:MM, or both null",
        )
    })
}

impl Operation for UpdateSettings {
    const SPEC: Spec = Spec::named("update_settings").route(Method::Patch, "/v1/me", 200);
    type Context = Call;
    type Output = Identity;

    async fn run(self, cx: &Call) -> Result<Identity> {
        if self.sensitive_terms.as_ref().is_some_and(|terms| terms.len() > MOST_TERMS) {
            return Err(Error::invalid("sensitive_terms", format!("give at most {MOST_TERMS}")));
        }
        let settings = NewSettings {
            display_name: free_text::new_display_name(cx, self.display_name.as_deref()).await?,
            notify_bot_id: self.notify_bot_id,
            quiet_hours: quiet_hours(self.quiet_start, self.quiet_end)?,
            timezone: given(self.timezone.as_deref()).map(zone_name).transpose()?,
            sensitive_terms: self
                .sensitive_terms
                .map(|terms| Terms(terms.into_iter().map(String::from).collect())),
            auto_approve_face_rooms: self.auto_approve_face_rooms.as_bool(),
            decisions: self.decisions,
            auto_share_availability: self.auto_share_availability,
        };
        cx.commit(move |tx, cx| {
            settings.write(tx, cx)?;
            Identity::load(tx, cx)
        })
        .await
    }
}
