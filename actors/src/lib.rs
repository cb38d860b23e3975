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
mod cluster;
mod config;
mod conversation;
mod custody;
mod effects;
mod egress;
mod errands;
mod federation;
mod files;
mod inbox;
mod operator;
mod ops;
mod outbound;
mod pip;
mod platform;
mod policy;
mod push;
mod remote;
mod room;
mod rotation;
mod runtime;
mod services;
mod startup;
mod store;
mod timer;
mod upkeep;
mod vitals;
mod wire;

pub use self::{
    access::{Pass, Principal, Shares, SignUpMode, SignUpRules, Source},
    audit::{Integrity, checkpoints::Verdict},
    catalogue::{Door, Effect, Entry, Invocation, Method, Route, Spec, TokenUse},
    cluster::check_bus,
    config::Config,
    custody::{MasterKeyError, MasterKeySource, Transit},
    federation::Peer,
    files::Bulk,
    inbox::Listener,
    operator::{Account, CodeView, Measure, Obeyed, Order, Selection, Stopped},
    ops::{AwaitedFile, Connector, Download, Listen, Visitor, VisitorTool, catalogue, operation},
    platform::Platform,
    policy::{
        limits::Limits,
        oauth::is_this_machine,
        screen::{Screen, Terms},
        tasks::TaskState,
        webhook::PushRules,
    },
    runtime::{
        clock::{Clock, ManualClock},
        disk,
        faults::Faults,
    },
    store::{Location, OpenError},
    upkeep::{DataError, Layout, Manifest, Migrations, Progress, Schema},
    vitals::Vitals,
    wire::{
        audit::{Checkpoint, PageStatement, Signed},
        canonical::{bytes as canonical_json, chained_digest, digest as canonical_digest},
        capability::{Capabilities, Capability},
        envelope::{EnvelopeType, Header},
        error::{Code, Error, Result},
        event::EventKind,
        id::{
            ApprovalId, BookingId, BotId, ConversationId, GrantId, LetterId, MemoryId, MessageId,
            OwnerId, RelationshipId, RoomId, RoomLineId, Seq, SignUpCodeId, TokenId,
        },
        intent::IntentKind,
        item::Item,
        json::{
            Fields, decode as decode_json, fields, parse as parse_json,
            parse_signed as parse_signed_json,
        },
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
