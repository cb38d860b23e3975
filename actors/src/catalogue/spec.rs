//! Where an operation is served, and to whom.

use crate::{
    access::Principal,
    wire::{
        envelope::EnvelopeType,
        error::{Code, Result},
        status::TokenKind,
    },
};

/// The way by which a call came in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Door {
    /// A REST route.
    Rest,
    /// An MCP tool.
    Mcp,
    /// An endpoint of OAuth.
    OAuth,
    /// A method of A2A.
    A2a,
}

/// An HTTP method.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "HTTP defines them")]
pub enum Method {
    Get,
    Post,
    Put,
    Patch,
    Delete,
}

/// A REST route.
#[derive(Debug, Clone, Copy)]
pub struct Route {
    /// Its method.
    pub method: Method,
    /// Its path. Each `{name}` fills the input field of that name.
    pub path: &'static str,
    /// The status of a success.
    pub status: u16,
}

/// What a tool does to the world, so that a client can decide when to ask its user.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// It only reads.
    Reads,
    /// It changes something that only the caller sees.
    Local,
    /// Another owner may see what it does.
    Outward,
    /// It ends or gives away something, for good.
    Destructive,
}

/// The name, doors and callers of an operation.
///
/// A route is open to logins, and a tool to logins and connectors, unless stated otherwise.
#[derive(Debug, Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "each is set by name, and they are independent")]
pub struct Spec {
    /// Its OpenAPI operation id, and its tool's name.
    pub name: &'static str,
    /// Its route, if it has one.
    pub route: Option<Route>,
    /// The effect of its tool, if it has one.
    pub tool: Option<Effect>,
    /// The door that speaks another protocol for it, and its effect, if it has no route or tool.
    pub protocol: Option<(Door, Effect)>,
    /// The envelope in which a Bot must send it.
    pub envelope: Option<EnvelopeType>,
    /// Whether its tool may answer with a confirm code first.
    pub two_step: bool,
    /// Whether it takes an `idempotency_key`.
    pub idempotent: bool,
    /// Whether its route takes a login token.
    pub for_logins: bool,
    /// Whether its route takes a connector token.
    pub for_connectors: bool,
    /// Whether its route takes a Bot token.
    pub for_bots: bool,
    /// Whether its body may be as large as a file.
    pub takes_file: bool,
    pub(super) waits: bool,
    pub(super) widens: bool,
    pub(super) protects: bool,
    account_wide: bool,
    fleeting: bool,
}

impl Spec {
    pub(crate) const fn named(name: &'static str) -> Self {
        Self {
            name,
            route: None,
            tool: None,
            protocol: None,
            envelope: None,
            two_step: false,
            idempotent: false,
            for_logins: true,
            for_connectors: false,
            for_bots: false,
            takes_file: false,
            waits: false,
            widens: false,
            protects: false,
            account_wide: false,
            fleeting: false,
        }
    }

    pub(crate) const fn route(self, method: Method, path: &'static str, status: u16) -> Self {
        Self { route: Some(Route { method, path, status }), ..self }
    }

    pub(crate) const fn get(self, path: &'static str) -> Self {
        self.route(Method::Get, path, 200)
    }

    pub(crate) const fn post(self, path: &'static str, status: u16) -> Self {
        self.route(Method::Post, path, status)
    }

    pub(crate) const fn delete(self, path: &'static str) -> Self {
        self.route(Method::Delete, path, 200)
    }

    pub(crate) const fn tool(self, effect: Effect) -> Self {
        Self { tool: Some(effect), ..self }
    }

    pub(crate) const fn by(self, door: Door, effect: Effect) -> Self {
        Self { protocol: Some((door, effect)), ..self }
    }

    /// Its tool acts only once the owner has confirmed the operation's summary with a code.
    pub(crate) const fn two_step(self) -> Self {
        Self { two_step: true, ..self }
    }

    /// Its change must record the call's claim.
    pub(crate) const fn idempotent(self) -> Self {
        Self { idempotent: true, ..self }
    }

    /// It concerns all of an owner's Bots, so a token for one Bot may not call it.
    pub(crate) const fn account_wide(self) -> Self {
        Self { account_wide: true, ..self }
    }

    /// It lets others see or do more, so an owner can keep it from their plain connectors.
    pub(crate) const fn widens(self) -> Self {
        Self { widens: true, ..self }
    }

    pub(crate) const fn also_connectors(self) -> Self {
        Self { for_connectors: true, ..self }
    }

    pub(crate) const fn also_bots(self) -> Self {
        Self { for_bots: true, ..self }
    }

    /// Its route takes logins, connectors and Bots alike.
    pub(crate) const fn for_any_token(self) -> Self {
        self.also_connectors().also_bots()
    }

    /// A Bot may call it too, in an envelope of this type.
    pub(crate) const fn also_signed(self, envelope: EnvelopeType) -> Self {
        Self { envelope: Some(envelope), ..self.also_bots() }
    }

    /// Only a Bot may call it, in an envelope of this type.
    pub(crate) const fn only_signed(self, envelope: EnvelopeType) -> Self {
        Self { for_logins: false, ..self.also_signed(envelope) }
    }

    /// Its `content_base64` may come as the [`Bulk`](crate::Bulk) of the call.
    pub(crate) const fn takes_file(self) -> Self {
        Self { takes_file: true, ..self }
    }

    /// It may wait for events, and counts as a listener while it does.
    pub(crate) const fn waits(self) -> Self {
        Self { waits: true, ..self }
    }

    /// It is how an owner cuts off a Bot or a thief, so the flood of either does not hold it up.
    pub(crate) const fn protects(self) -> Self {
        Self { protects: true, ..self }
    }

    /// What it changes is never stored.
    pub(crate) const fn fleeting(self) -> Self {
        Self { fleeting: true, ..self }
    }

    /// Whether a call counts as a change whatever comes of it, since even a refusal may be audited.
    /// Any other call counts only if it commits.
    pub(crate) fn is_change(&self) -> bool {
        let reads = self.tool == Some(Effect::Reads)
            || matches!(self.protocol, Some((_, Effect::Reads)))
            || self.route.is_some_and(|route| route.method == Method::Get);
        !(reads || self.waits || self.fleeting)
    }

    /// Refuses a caller that may not use the operation by this door.
    pub(crate) fn admit(&self, door: Door, caller: &Principal) -> Result<()> {
        match (door, caller.kind) {
            (Door::Rest, TokenKind::Bot) if self.for_bots => Ok(()),
            (_, TokenKind::Bot) => {
                Err(Code::OwnerOnly.because("a Bot token cannot do this; ask the Bot's owner"))
            }
            (Door::Rest, TokenKind::Login) if !self.for_logins => {
                Err(Code::BotOnly.because("only a Bot can do this, with its own token"))
            }
            (Door::Rest, TokenKind::Host | TokenKind::Connector) if !self.for_connectors => {
                Err(Code::ConnectorTokenRestForbidden
                    .because("a connector token cannot use this route; use the tools at /mcp"))
            }
            _ if self.account_wide => caller.check_whole_account(),
            _ => Ok(()),
        }
    }
}
