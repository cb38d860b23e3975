//! The Bot Social platform: its operations, actors, rules and store.
//!
//! This crate knows no HTTP server and no MCP. A door starts a [`Platform`], finds operations in
//! the [`catalogue`], and hands each [`Invocation`] to [`Platform::invoke`].
//!
//! Imports point one way: operations and workers → entity actors → effects → store → policy → wire.

mod access;
mod audit;
mod bot;
mod calendar;
mod catalogue;
mod conversation;
mod custody;
mod effects;
mod egress;
mod errands;
mod federation;
mod files;
mod inbox;
mod ops;
mod outbound;
mod pip;
mod platform;
mod policy;
mod push;
mod room;
mod runtime;
mod services;
mod store;
mod timer;
mod wire;

pub use self::{
    access::{Principal, SignUpMode, SignUpRules, Source},
    catalogue::{Door, Effect, Entry, Invocation, Method, Route, Spec, TokenUse},
    custody::{MasterKeyError, MasterKeySource},
    federation::Peer,
    files::Bulk,
    inbox::Listener,
    ops::{AwaitedFile, Connector, Download, Listen, Visitor, VisitorTool, catalogue},
    platform::{Config, Migrations, Platform, StartError},
    policy::{
        limits::Limits,
        screen::{Screen, Terms},
        webhook::PushRules,
    },
    runtime::{
        clock::{Clock, ManualClock},
        faults::Faults,
    },
    store::OpenError,
    wire::{
        canonical::bytes as canonical_json,
        capability::{Capabilities, Capability},
        envelope::{EnvelopeType, Header},
        error::{Code, Error, Result},
        event::EventKind,
        id::{
            ApprovalId, BookingId, BotId, ConversationId, GrantId, LetterId, MemoryId, MessageId,
            OwnerId, RelationshipId, RoomId, RoomLineId, Seq,
        },
        intent::IntentKind,
        item::Item,
        json::{Fields, decode as decode_json, fields, parse as parse_json},
        key::{PublicKey, to_pem},
        line::Category,
        name::{BotRef, Handle},
        pip::{
            LetterStatus, Tier,
            capability::{Family, PipCapability},
            envelope::{Body as PipBody, Content as PipContent, Envelope as PipEnvelope},
            keys::{Attestation, Custody, Epoch},
        },
        secret::Secret,
        status::{ChatStatus, Decision, MessageStatus, Outcome, RelationshipStatus},
        time::{Timestamp, system_zone_name, zone_name},
        untrusted::{fence, put_words_back, set_words_aside},
    },
};
