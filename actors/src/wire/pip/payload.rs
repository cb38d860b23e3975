//! What each capability carries.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capability::{Family, PipCapability};
use crate::wire::{
    calendar::Interval,
    error::{Code, Error, Result},
    input::{Note, Object, Text},
    json::{self, Fields},
    time::Timestamp,
};

pub const MOST_SLOTS: usize = 50;
pub const MOST_MEMORIES: usize = 10;
const LONGEST_WINDOW: Duration = Duration::from_hours(31 * 24);

type Title = Text<1, 200>;
type Details = Text<0, 2000>;

/// The text of a memory.
pub type MemoryText = Text<1, 4000>;

/// The payload of any capability.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(rename = "PipPayload")]
pub struct Payload {
    #[serde(flatten)]
    pub terms: Terms,
    #[serde(flatten)]
    pub extras: Extras,
}

/// What every payload may hold.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Extras {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<Note>,
    /// The texts of the memories that the sender cited.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub memories: Vec<MemoryText>,
}

/// The fields that depend on the capability.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Terms {
    Read(Read),
    Proposal(Proposal),
    Confirmation(Confirmation),
    Intro(Intro),
    Task(Task),
    Boundary(Boundary),
    Activity(Activity),
    /// Each `.accept`, `.decline` and `.acknowledge`.
    Plain {},
}

/// `scheduling.read`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Read {
    /// At most 31 days.
    pub window: Object<Interval>,
}

/// `scheduling.propose`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Proposal {
    /// At most 50. There may be none only in answer to `scheduling.read`.
    pub slots: Vec<Object<Interval>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<Title>,
}

/// `scheduling.confirm`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Confirmation {
    /// One of the proposed slots, or a part of one.
    pub slot: Object<Interval>,
}

/// `intro.request`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Intro {
    person: Title,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Details>,
}

/// `task.delegate`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Task {
    title: Title,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<Details>,
    #[serde(skip_serializing_if = "Option::is_none")]
    due: Option<Timestamp>,
}

/// `boundary.assert`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Boundary {
    statement: Text<1, 2000>,
    /// The friend's requests of these families are refused from then on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mute: Vec<Family>,
}

/// `playdate.propose`, `challenge.propose` and `fusion.propose`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Activity {
    title: Title,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<Details>,
    #[serde(skip_serializing_if = "Option::is_none")]
    when: Option<Timestamp>,
}

/// The capability that `name` spells, in any case.
pub fn capability(name: &str) -> Result<PipCapability> {
    let known = name.trim().to_ascii_lowercase().parse();
    known.map_err(|advice| Code::UnknownCapability.because(format!("capability: {advice}")))
}

impl Payload {
    /// Reads the payload of `capability`. Fields that it does not know are left out.
    pub fn read(capability: PipCapability, fields: &Fields) -> Result<Self> {
        fn part<T: serde::de::DeserializeOwned>(fields: &Fields) -> Result<T> {
            json::decode(fields, Code::InvalidRequest)
        }

        let terms = match capability {
            PipCapability::SchedulingRead => Terms::Read(part(fields)?),
            PipCapability::SchedulingPropose => Terms::Proposal(part(fields)?),
            PipCapability::SchedulingConfirm => Terms::Confirmation(part(fields)?),
            PipCapability::IntroRequest => Terms::Intro(part(fields)?),
            PipCapability::TaskDelegate => Terms::Task(part(fields)?),
            PipCapability::BoundaryAssert => Terms::Boundary(part(fields)?),
            PipCapability::PlaydatePropose
            | PipCapability::ChallengePropose
            | PipCapability::FusionPropose => Terms::Activity(part(fields)?),
            _ => Terms::Plain {},
        };
        let payload = Self { terms, extras: part(fields)? };
        payload.check().map(|()| payload)
    }

    /// One with nothing but `terms`.
    pub fn of(terms: Terms) -> Self {
        Self { terms, extras: Extras::default() }
    }

    pub fn fields(&self) -> Result<Fields> {
        json::fields("payload", serde_json::to_value(self)?)
    }

    fn check(&self) -> Result<()> {
        if self.extras.memories.len() > MOST_MEMORIES {
            return Err(Error::invalid("memories", format!("give at most {MOST_MEMORIES}")));
        }
        match &self.terms {
            Terms::Read(Read { window }) => check_span("window", window.0),
            Terms::Confirmation(Confirmation { slot }) => check_span("slot", slot.0),
            Terms::Proposal(Proposal { slots, .. }) if slots.len() > MOST_SLOTS => {
                Err(Error::invalid("slots", format!("give at most {MOST_SLOTS}")))
            }
            Terms::Proposal(Proposal { slots, .. }) => {
                slots.iter().try_for_each(|slot| check_span("slots", slot.0))
            }
            Terms::Boundary(Boundary { mute, .. }) if mute.len() > Family::ALL.len() => {
                Err(Error::invalid("mute", "name each family once"))
            }
            _ => Ok(()),
        }
    }
}

/// Refuses an interval in `field` that is empty, or longer than any that is asked about.
pub fn check_span(field: &str, Interval { start, end }: Interval) -> Result<()> {
    if start < end && end.since(start) <= LONGEST_WINDOW {
        Ok(())
    } else {
        Err(Error::invalid(field, "give an end after the start, and within 31 days of it"))
    }
}
