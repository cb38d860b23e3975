use std::{collections::BTreeMap, time::Duration};

use jiff::tz::TimeZone;
use serde_json::Value;

use crate::{
    calendar::all_busy,
    effects::{
        denials::{Attempted, ruling},
        grants,
    },
    ops::{conversations, prelude::*},
    policy::{
        limits::{DAY, MINUTE},
        reach::{self, Denial},
        schedule::{self, Hours, Opening},
    },
    store::{Conversation, Grant, NoSubject, Party},
    wire::{
        calendar::Interval,
        capability::{self, Capability},
        envelope::{EnvelopeType, Header},
        fact::{Actor, Particulars},
        input::Deferred,
        json::Fields,
        service_fact::ServiceFact,
        status::GrantStatus,
        time::zone,
        views::{Action, Ruling},
    },
};

const LONGEST_WINDOW: Duration = DAY.saturating_mul(31);

/// Says when the owner, the friend or both are busy, and suggests times that suit them. It takes a
/// conversation with the intent `schedule_meeting`. On `capability_not_granted`, use `request_grant`.
/// On `calendar_unavailable`, tell the owner, and take no time to be free.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct QueryFreeBusy {
    conversation_id: ConversationId,
    /// `self`, the id of the friend's Bot, or both. `["self"]` by default.
    subjects: Option<Vec<String>>,
    /// `{start, end}`, at most 31 days apart. Each is by default that of the intent's `params.window`.
    #[serde(default)]
    window: Deferred<Option<Fields>>,
    /// The length of a suggestion. By default the intent's `params.duration_minutes`, or 30.
    duration_minutes: Option<std::num::NonZeroU16>,
}

#[derive(Serialize, JsonSchema)]
pub struct FreeBusy {
    /// Under `self`, and under the id of the friend's Bot.
    results: BTreeMap<String, Busy>,
    /// At most 5, in the owner's zone.
    common_free_suggestions: Vec<Slot>,
}

#[derive(Serialize, JsonSchema)]
struct Busy {
    busy: Vec<Interval>,
    #[serde(flatten)]
    terms: Option<Terms>,
}

/// How much of a friend's calendar was looked at. Outside that, nothing is known.
#[derive(Serialize, JsonSchema)]
struct Terms {
    grant_id: GrantId,
    window: Interval,
    scope: capability::Scope,
    redacted: [&'static str; 3],
}

#[derive(Serialize, JsonSchema)]
struct Slot {
    start: String,
    end: String,
}

/// A question that may be answered.
struct Question {
    window: Interval,
    length: Duration,
    zone: TimeZone,
    asks_self: bool,
    peer: Option<(Grant, Opening)>,
}

impl QueryFreeBusy {
    fn window(&self, params: &Value) -> Result<Interval> {
        let given = Value::from(self.window.read("window")?.unwrap_or_default());
        let bound = |name| {
            Some(&given[name]).filter(|bound| !bound.is_null()).unwrap_or(&params["window"][name])
        };
        if bound("start").is_null() || bound("end").is_null() {
            return Err(Code::InvalidTime
                .because("window: give its start and end, since this chat's intent has none"));
        }
        let window = Interval::read(bound("start"), bound("end"))?;
        if window.end.since(window.start) > LONGEST_WINDOW {
            return Err(Error::invalid("window", "ask about at most 31 days"));
        }
        Ok(window)
    }

    fn length(&self, params: &Value) -> Duration {
        let stated = params["duration_minutes"]
            .as_u64()
            .and_then(|minutes| u16::try_from(minutes).ok()?.try_into().ok());
        MINUTE * self.duration_minutes.or(stated).map_or(30, |minutes| minutes.get().into())
    }

    /// Checks the question, and records that it was asked.
    fn admit(&self, tx: &mut Tx<'_>, cx: &Scope, envelope: Option<&Header>) -> Result<Question> {
        let (chat, own) = conversations::own(tx, &cx.caller, self.conversation_id)?;
        let actor = cx.caller.acting_as(tx, own.bot)?;
        let (peer, now) = (chat.other(own.bot), tx.now());
        if let Some(envelope) = envelope {
            envelope.check_recipient(peer.bot, &tx.get(peer.bot)?.handle)?;
        }
        reach::check_live(tx.bot_status(own.bot)?)?;
        reach::check_open(chat.status_at(now))?;
        if !chat.intent.allowed_capabilities.contains(Capability::FreeBusy) {
            return Err(Code::IntentScopeViolation.because(
                "this conversation is not for that; open one with the intent schedule_meeting",
            ));
        }
        let params = chat.intent_for(own.bot).params;
        let window = self.window(&params)?;

        let (mut asks_self, mut asks_peer) = (self.subjects.is_none(), false);
        for subject in self.subjects.iter().flatten().map(|subject| subject.trim()) {
            match BotId::parse(subject).or(subject.eq_ignore_ascii_case("self").then_some(own.bot))
            {
                Some(bot) if bot == own.bot => asks_self = true,
                Some(bot) if bot == peer.bot => asks_peer = true,
                _ => {
                    return Err(Code::IntentScopeViolation.because(
                        "subjects: give self, or the id of the other Bot in this conversation",
                    ));
                }
            }
        }
        if !asks_self && !asks_peer {
            return Err(Error::invalid("subjects", "give at least one"));
        }
        let grant = asks_peer.then(|| grant_over_peer(tx, actor, &chat, own)).transpose()?;

        let subjects =
            [asks_self.then(|| "self".to_owned()), asks_peer.then(|| peer.bot.to_string())];
        let subjects: &Vec<_> = &subjects.into_iter().flatten().collect();
        let envelope_id = envelope.map(|envelope| &*envelope.id);
        let fact = Fact::Service(ServiceFact::FreeBusyQueried { subjects, envelope_id });
        if asks_peer {
            record_for_both(tx, actor, &chat, &fact)?;
        } else {
            tx.audit(actor, chat.id, &[own.owner], &fact)?;
        }
        let peers_zone = zone(&tx.get(peer.owner)?.timezone)?;
        Ok(Question {
            window,
            length: self.length(&params),
            zone: zone(&tx.get(own.owner)?.timezone)?,
            asks_self,
            peer: grant
                .map(|grant| (grant.clone(), Opening::new(&grant.scope, peers_zone, window, now))),
        })
    }
}

/// The grant by which `own` may see when the other end of `chat` is busy. The ruling is recorded.
fn grant_over_peer(
    tx: &mut Tx<'_>,
    actor: Actor,
    chat: &Conversation,
    own: Party,
) -> Result<Grant> {
    let peer = chat.other(own.bot);
    let attempted = Attempted {
        action: Action::FreeBusy,
        actor,
        sender: own,
        recipient: peer.bot,
        chat: Some(chat.id),
    };
    let link = tx.link_in(chat, own.bot)?;
    if link.tie.is_none() {
        return attempted.deny(tx, Denial::NoRelationship);
    }
    if link.paused {
        return attempted.deny(tx, Denial::Paused);
    }
    reach::check_live(link.recipient)?;
    let held = grants::held_by(tx, chat.relationship_id, own.bot)?;
    let Some(grant) = held.into_iter().find(|grant| grant.capability == Capability::FreeBusy)
    else {
        attempted.record(tx, "capability_not_granted", Particulars::None {})?;
        return Err(tx.keep(not_granted()));
    };
    let particulars = Particulars::Grant { grant_id: grant.id };
    record_for_both(
        tx,
        actor,
        chat,
        &ruling(Action::FreeBusy, Ruling::Allow, &["grant.active".to_owned()], particulars),
    )?;
    Ok(grant)
}

/// The peer learns that their calendar was read, but not of a chat whose first line still waits.
fn record_for_both(
    tx: &mut Tx<'_>,
    actor: Actor,
    chat: &Conversation,
    fact: &Fact<'_>,
) -> Result<()> {
    if chat.announced {
        return tx.audit(actor, chat.id, &chat.owners(), fact);
    }
    tx.audit(actor, chat.id, &[chat.initiator_owner], fact)?;
    tx.audit(actor, NoSubject, &[chat.other(chat.initiator_bot).owner], fact)
}

fn not_granted() -> Error {
    let refusal = Code::CapabilityNotGranted
        .because("that Bot's owner has not granted calendar.freebusy.read; ask them");
    refusal.with("suggestion", "request_grant").with("capability", Capability::FreeBusy)
}

impl Operation for QueryFreeBusy {
    const SPEC: Spec = Spec::named("query_freebusy")
        .post("/v1/calendar/freebusy", 200)
        .only_signed(EnvelopeType::FreeBusyQuery)
        .tool(Effect::Outward);
    type Context = Call;
    type Output = FreeBusy;

    async fn run(self, cx: &Call) -> Result<FreeBusy> {
        let envelope = cx.envelope.clone();
        let question = cx.commit_apart(move |tx, cx| self.admit(tx, cx, envelope.as_ref())).await?;
        let Question { window, length, zone, asks_self, peer } = question;

        let busy = |owner, window| all_busy(&cx.platform.services, owner, window, cx.caller.owner);
        let mut results = BTreeMap::new();
        if asks_self {
            results.insert(
                "self".to_owned(),
                Busy { busy: busy(cx.caller.owner, window).await?, terms: None },
            );
        }
        if let Some((grant, opening)) = &peer {
            let (busy, grant_id) =
                (opening.cut(&busy(grant.grantor_owner, opening.window).await?), grant.id);
            // Their server may have taken seconds to answer.
            if cx.read(move |db, _| db.get(grant_id)).await?.status != GrantStatus::Active {
                return Err(not_granted());
            }
            let terms = Terms {
                grant_id,
                window: opening.window,
                scope: grant.scope.clone(),
                redacted: ["title", "location", "attendees"],
            };
            results.insert(grant.granted_bot.to_string(), Busy { busy, terms: Some(terms) });
        }

        let taken: Vec<_> = results.values().flat_map(|result| result.busy.clone()).collect();
        let opening = peer.as_ref().map(|(_, opening)| opening);
        let slots = schedule::suggest(
            window,
            length,
            &Hours::working(zone.clone()),
            opening,
            &taken,
            cx.now(),
        );
        let local =
            |time: Timestamp| time.in_zone(&zone).strftime("%Y-%m-%dT%H:%M:%S%:z").to_string();
        let suggestions =
            slots.into_iter().map(|slot| Slot { start: local(slot.start), end: local(slot.end) });
        Ok(FreeBusy { results, common_free_suggestions: suggestions.collect() })
    }
}
