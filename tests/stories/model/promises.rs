//! What the owners have allowed, and so what must reach each of them. It knows nothing of the server.

use std::{collections::BTreeMap, time::Duration};

use super::OWNERS;
use crate::kit::DAY;

pub type Owner = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum To {
    Friend(Owner),
    Room,
}

#[derive(Debug, Clone)]
pub struct Line {
    pub from: Owner,
    pub to: To,
    pub text: String,
    /// The screen finds something in it.
    pub is_flagged: bool,
}

/// What the server said of a line.
#[derive(Debug)]
pub enum Sent {
    /// With the line's id.
    Delivered(String),
    /// With the card's id.
    Held(String),
    Refused(#[expect(dead_code, reason = "a failure prints it")] String),
}

impl Sent {
    pub fn is_refused(&self) -> bool {
        matches!(self, Self::Refused(_))
    }
}

#[derive(Debug)]
pub struct Card {
    pub id: String,
    pub line: Line,
    /// It can no longer be approved from then on.
    over_at: Duration,
}

/// The first owner takes something away, from the second if there is one.
#[derive(Debug, Clone, Copy)]
pub enum Withdrawal {
    Unfriend(Owner, Owner),
    RevokeGrant(Owner, Owner),
    Pause(Owner, Owner),
    EndAutoApprove(Owner, To),
    Leave(Owner),
    Stop(Owner),
    /// The operator does this one.
    Suspend(Owner),
}

/// The same for giving it.
#[derive(Debug, Clone, Copy)]
pub enum Allowance {
    /// With a grant of [`FIRST_GRANT`] days each way.
    Befriend(Owner, Owner),
    Grant(Owner, Owner, u32),
    Unpause(Owner, Owner),
    AutoApprove(Owner, To),
    Join(Owner),
    Resume(Owner),
    Reinstate(Owner),
}

pub const FIRST_GRANT: u32 = 20;

/// One owner's side of a friendship.
#[derive(Debug, Default)]
pub struct Side {
    /// Until when the friend may write to them.
    pub granted_until: Duration,
    pub auto_approves: bool,
    pub has_paused: bool,
}

#[derive(Debug, Default)]
pub struct Standing {
    pub is_stopped: bool,
    pub suspended_at: Option<Duration>,
    pub has_left: bool,
    pub auto_approves_room: bool,
    news: News,
}

/// What has come to an owner since it was last checked, in order.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct News {
    pub lines: Vec<String>,
    /// The id of each line that was delivered to or from them, and the action of each withdrawal.
    pub records: Vec<String>,
}

/// All begin in the room, with no friends.
#[derive(Debug, Default)]
pub struct Promises {
    pub now: Duration,
    pub owners: [Standing; OWNERS],
    pub sides: BTreeMap<(Owner, Owner), Side>,
    pub cards: Vec<Card>,
}

impl Promises {
    pub fn is_live(&self, owner: Owner) -> bool {
        !self.owners[owner].is_stopped && self.owners[owner].suspended_at.is_none()
    }

    /// Whether this line may be drafted, or leave once it is approved.
    pub fn permits(&self, &Line { from, to, .. }: &Line) -> bool {
        let To::Friend(to) = to else { return self.is_live(from) && !self.owners[from].has_left };
        let Some((own, other)) = self.sides.get(&(from, to)).zip(self.sides.get(&(to, from)))
        else {
            return false;
        };
        let is_paused = own.has_paused || other.has_paused;
        self.is_live(from) && self.is_live(to) && !is_paused && other.granted_until > self.now
    }

    fn needs_approval(&self, line: &Line) -> bool {
        line.is_flagged
            || match line.to {
                To::Friend(to) => !self.sides[&(line.from, to)].auto_approves,
                To::Room => !self.owners[line.from].auto_approves_room,
            }
    }

    pub fn said(&mut self, line: Line, sent: Sent) -> &'static str {
        match sent {
            Sent::Refused(_) => "refused",
            Sent::Held(id) => {
                assert!(self.permits(&line), "it was taken with no right to write");
                self.cards.push(Card { id, line, over_at: self.now + DAY });
                "held"
            }
            Sent::Delivered(id) => {
                self.deliver(&line, &id);
                assert!(!self.needs_approval(&line), "it left with no approval");
                "delivered"
            }
        }
    }

    pub fn approved(&mut self, card: &Card, id: &str) {
        assert!(self.now < card.over_at, "it left on a card that was over: {card:?}");
        self.deliver(&card.line, id);
    }

    fn deliver(&mut self, line: &Line, id: &str) {
        assert!(self.permits(line), "it left with no right to: {line:?}");
        for (owner, standing) in self.owners.iter_mut().enumerate() {
            let receives = match line.to {
                To::Friend(friend) => owner == friend,
                To::Room => !standing.has_left,
            };
            standing.news.lines.extend(receives.then(|| line.text.clone()));
            standing.news.records.extend((receives || owner == line.from).then(|| id.to_owned()));
        }
    }

    pub fn audited(&mut self, owner: Owner, action: &str) {
        self.owners[owner].news.records.push(action.to_owned());
    }

    fn side(&mut self, owner: Owner, friend: Owner) -> &mut Side {
        self.sides.entry((owner, friend)).or_default()
    }

    fn auto_approval(&mut self, owner: Owner, to: To) -> (&mut bool, &'static str) {
        match to {
            To::Friend(friend) => {
                (&mut self.side(owner, friend).auto_approves, "relationship.settings_updated")
            }
            To::Room => (&mut self.owners[owner].auto_approves_room, "owner.settings_updated"),
        }
    }

    /// Their cards stay over, whatever is allowed afterwards.
    fn end_cards(&mut self, from: Owner, to: Option<To>) {
        let is_meant = |line: &Line| line.from == from && to.is_none_or(|to| to == line.to);
        for card in self.cards.iter_mut().filter(|card| is_meant(&card.line)) {
            card.over_at = Duration::ZERO;
        }
    }

    pub fn withdrawn(&mut self, withdrawal: Withdrawal) {
        let (owner, action) = match withdrawal {
            Withdrawal::Unfriend(owner, friend) => {
                for (from, to) in [(owner, friend), (friend, owner)] {
                    self.sides.remove(&(from, to));
                    self.end_cards(from, Some(To::Friend(to)));
                }
                (owner, "relationship.revoked")
            }
            Withdrawal::RevokeGrant(owner, friend) => {
                self.side(owner, friend).granted_until = Duration::ZERO;
                self.end_cards(friend, Some(To::Friend(owner)));
                (owner, "grant.revoked")
            }
            Withdrawal::Pause(owner, friend) => {
                self.side(owner, friend).has_paused = true;
                (owner, "relationship.paused")
            }
            Withdrawal::EndAutoApprove(owner, to) => {
                let (is_on, action) = self.auto_approval(owner, to);
                *is_on = false;
                (owner, action)
            }
            Withdrawal::Leave(owner) => {
                self.owners[owner].has_left = true;
                self.end_cards(owner, Some(To::Room));
                (owner, "face_room.left")
            }
            Withdrawal::Stop(owner) => {
                self.owners[owner].is_stopped = true;
                self.end_cards(owner, None);
                (owner, "bot.emergency_stop")
            }
            Withdrawal::Suspend(owner) => {
                self.owners[owner].suspended_at = Some(self.now);
                (owner, "owner.suspended")
            }
        };
        self.audited(owner, action);
    }

    pub fn allowed(&mut self, allowance: Allowance) {
        match allowance {
            Allowance::Befriend(owner, friend) => {
                self.allowed(Allowance::Grant(owner, friend, FIRST_GRANT));
                self.allowed(Allowance::Grant(friend, owner, FIRST_GRANT));
            }
            Allowance::Grant(owner, friend, days) => {
                self.side(owner, friend).granted_until = self.now + DAY * days;
            }
            Allowance::Unpause(owner, friend) => self.side(owner, friend).has_paused = false,
            Allowance::AutoApprove(owner, to) => {
                let (is_on, action) = self.auto_approval(owner, to);
                *is_on = true;
                self.audited(owner, action);
            }
            Allowance::Join(owner) => self.owners[owner].has_left = false,
            Allowance::Resume(owner) => self.owners[owner].is_stopped = false,
            Allowance::Reinstate(owner) => self.owners[owner].suspended_at = None,
        }
    }

    /// What must have come to `owner`, unless they are shut out and cannot look.
    pub fn take_due(&mut self, owner: Owner) -> Option<News> {
        let standing = &mut self.owners[owner];
        standing.suspended_at.is_none().then(|| std::mem::take(&mut standing.news))
    }
}
