//! What the actor of a chat keeps in memory, and how it judges a line by it.

use crate::{
    effects::chats::{self, Opening},
    outbound::{Ground, Line},
    policy::{
        limits::{Limits, MINUTE},
        loops::{self, History, Speaker, Trace},
        pace,
        reach::{self, Denial, Link, Tie},
        screen::{self, Blocked},
        window::Window,
    },
    store::{Conversation, Db},
    wire::{
        error::{Error, Result},
        id::{BotId, ConversationId},
        line::Findings,
        name::Handle,
        time::Timestamp,
    },
};

/// A chat and its two sides.
pub(super) struct State {
    pub chat: Conversation,
    /// False until the chat's first line commits, and the chat with it.
    pub stored: bool,
    initiator: Side,
    peer: Side,
}

/// One Bot's part in a chat.
pub(super) struct Side {
    pub handle: Handle,
    pub link: Link,
    drafts: Window,
    history: History,
}

/// Why a line is not taken.
pub(super) enum Objection {
    /// The state of the chat or of a Bot forbids it. That state may be out of date.
    State(Error),
    /// The friendship or its grant forbids it. That, too, may be out of date.
    Denied(Denial),
    /// It is over a rate limit.
    Pace(Error),
    Loop,
    Blocked(Blocked),
}

impl State {
    /// Reads the chat `id`. If there is none, `opening` says what it will be.
    pub fn load(
        db: &mut Db,
        id: ConversationId,
        opening: Option<Opening>,
        now: Timestamp,
    ) -> Result<Self> {
        let found = db.find(id)?;
        let stored = found.is_some();
        let unsaved = || opening.map(|opening| opening.chat(id, now, now + chats::LIFETIME));
        let chat = found.or_else(unsaved).ok_or_else(super::unknown)?;
        let drafts = db.recent_drafts(id, now - MINUTE)?;
        let mut side = |bot: BotId| -> Result<Side> {
            let mut history = History::default();
            for line in db.last_lines(id, bot, loops::MEMORY)?.iter().rev() {
                if line.sender_bot == bot {
                    history.push(Speaker::Own, Trace::of(&line.payload));
                } else {
                    history.push(Speaker::Peer, Trace::of(line.content()));
                }
            }
            let own = drafts.iter().rev().filter(|(sender, _)| *sender == bot);
            Ok(Side {
                handle: db.get(bot)?.handle,
                link: db.link_in(&chat, bot)?,
                drafts: Window::new(MINUTE, own.map(|(_, at)| *at).collect::<Vec<_>>()),
                history,
            })
        };
        let (initiator, peer) = (side(chat.initiator_bot)?, side(chat.peer_bot)?);
        Ok(Self { chat, stored, initiator, peer })
    }

    /// The side of `bot`, and then the other.
    pub fn sides(&mut self, bot: BotId) -> (&mut Side, &mut Side) {
        if bot == self.chat.initiator_bot {
            (&mut self.initiator, &mut self.peer)
        } else {
            (&mut self.peer, &mut self.initiator)
        }
    }

    /// Runs the checks on a member's line in the contract's order. If it passes, returns what the
    /// screen found in all the text that would leave with it.
    pub fn judge(
        &mut self,
        line: &Line,
        in_intent: Option<screen::Verdict>,
        limits: &Limits,
        now: Timestamp,
    ) -> Result<Findings, Objection> {
        let sender = line.author.party.bot;
        let (status, invited) = (self.chat.status_at(now), self.chat.invites(sender));
        let tie = self.check_tie(line)?;
        let own = self.sides(sender).0;
        reach::check_live(own.link.sender).map_err(Objection::State)?;
        reach::check_not_removed(own.link.recipient).map_err(Objection::State)?;
        reach::check_open(status).map_err(Objection::State)?;
        reach::check_live(own.link.recipient).map_err(Objection::State)?;
        own.link.covers(invited, now).map_err(|denial| match tie {
            Tie::Room if denial != Denial::Paused => Objection::State(reach::room_not_shared()),
            _ => Objection::Denied(denial),
        })?;

        let within_minute = own.drafts.wait(limits.drafts_per_chat_per_minute, now).is_none();
        pace::check(within_minute, line.within_budget, limits).map_err(Objection::Pace)?;
        if !line.marks.typed_by_owner && own.history.loops_with(line.trace) {
            return Err(Objection::Loop);
        }

        let findings = line.verdict.clone().map_err(Objection::Blocked)?;
        let Some(in_intent) = in_intent else { return Ok(findings) };
        Ok(screen::combine(findings, in_intent.map_err(Objection::Blocked)?))
    }

    /// What joins the two Bots, if it is what the sender of `line` meant.
    fn check_tie(&mut self, line: &Line) -> Result<Tie, Objection> {
        let tie = self.sides(line.author.party.bot).0.link.tie;
        match (&line.ground, tie) {
            (Ground::Room(room), _) if self.chat.room.as_ref() != Some(room) => {
                Err(Objection::State(super::unknown()))
            }
            (Ground::Room(_), None | Some(Tie::Friendship)) => {
                Err(Objection::State(reach::room_not_shared()))
            }
            (Ground::Friendship, Some(Tie::Room)) => Err(Objection::State(super::unknown())),
            (_, tie) => tie.ok_or(Objection::Denied(Denial::NoRelationship)),
        }
    }

    /// Takes in a line that has committed, with the chat as it then stood.
    pub fn note(&mut self, chat: Conversation, sender: BotId, trace: Trace, at: Timestamp) {
        let delivered = chat.turns > self.chat.turns;
        (self.chat, self.stored) = (chat, true);
        let (own, other) = self.sides(sender);
        own.drafts.spend(at);
        own.history.push(Speaker::Own, trace);
        if delivered {
            other.history.push(Speaker::Peer, trace);
        }
    }
}
