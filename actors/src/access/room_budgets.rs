//! The budgets that make room codes hard to guess, for each account and each address.

use std::{collections::HashMap, net::IpAddr, num::NonZeroU32, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};

use super::{Source, attempts::network};
use crate::{
    cluster::{Cluster, Ledger, Ledgers},
    policy::{
        limits::{Limits, seconds},
        window::Window,
    },
    wire::{
        error::{Code, Result},
        id::OwnerId,
        time::Timestamp,
    },
};

/// Something that may be done only so often. None spends another's budget.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Budget {
    /// Trying to enter, by a code or by a ticket of either kind.
    Attempts,
    /// Trying with a code that is malformed or void.
    Failures,
    /// Making a room by a code.
    Creates,
    /// Making a named room.
    Foundings,
    /// Making a ticket.
    Mints,
    /// Previewing a ticket that lets nobody in.
    Previews,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
enum Payer {
    Account(OwnerId),
    Address(IpAddr),
}

impl Budget {
    /// How many `payer` has, and what a refusal calls them. `None` if it has no such budget.
    fn terms(self, payer: Payer, limits: &Limits) -> Option<(NonZeroU32, &'static str)> {
        use Payer::{Account, Address};
        Some(match (self, payer) {
            (Self::Attempts, Account(_)) => (limits.face_room_attempts_per_account, "account"),
            (Self::Attempts, Address(_)) => (limits.face_room_attempts_per_ip, "ip"),
            (Self::Failures, _) => (limits.face_room_fails_before_lockout, "lockout"),
            (Self::Creates, Account(_)) => (limits.face_room_creates_per_account, "account_create"),
            (Self::Creates, Address(_)) => (limits.face_room_creates_per_ip, "ip_create"),
            (Self::Foundings, Account(_)) => (limits.face_room_named_per_account, "account_create"),
            (Self::Mints, Account(_)) => (limits.face_room_invites_per_account, "account_invite"),
            (Self::Mints, Address(_)) => (limits.face_room_invites_per_ip, "ip_invite"),
            (Self::Previews, Address(_)) => (limits.face_room_attempts_per_ip, "invite_preview"),
            (Self::Foundings, Address(_)) | (Self::Previews, Account(_)) => return None,
        })
    }

    fn span(self, limits: &Limits) -> Duration {
        seconds(match self {
            Self::Attempts | Self::Failures | Self::Previews => {
                limits.face_room_attempt_window_seconds
            }
            Self::Creates | Self::Foundings => limits.face_room_create_window_seconds,
            Self::Mints => limits.face_room_invite_mint_window_seconds,
        })
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Spending {
    spent: HashMap<Budget, Window>,
    locked_until: Option<Timestamp>,
}

impl Spending {
    fn window(&mut self, budget: Budget, limits: &Limits) -> &mut Window {
        self.spent.entry(budget).or_insert_with(|| Window::new(budget.span(limits), []))
    }
}

/// What each account and address has spent.
pub struct RoomBudgets {
    ledgers: Ledgers<Payer, Spending>,
    limits: Limits,
}

/// One request's hold on its budgets. Those that share one take turns until it is dropped, so
/// that guesses cannot pass a limit together.
pub struct Turn<'a> {
    /// The account's comes first.
    ledgers: Vec<(Payer, Ledger<Spending>)>,
    limits: &'a Limits,
    now: Timestamp,
}

impl RoomBudgets {
    pub fn new(limits: &Limits, cluster: Option<Arc<Cluster>>) -> Self {
        let spans =
            [Budget::Attempts, Budget::Creates, Budget::Mints].map(|budget| budget.span(limits));
        let memory =
            spans.into_iter().fold(seconds(limits.face_room_lockout_seconds), Duration::max);
        Self {
            ledgers: Ledgers::new(limits.face_room_max_buckets.get(), memory, cluster),
            limits: limits.clone(),
        }
    }

    /// Waits for the budgets of an account, an address or both. A trusted address has none.
    pub async fn turn(
        &self,
        account: Option<OwnerId>,
        from: Option<Source>,
        now: Timestamp,
    ) -> Result<Turn<'_>> {
        let address =
            from.filter(|from| !from.trusted).map(|from| Payer::Address(network(from.address)));
        let mut ledgers = Vec::new();
        for payer in account.map(Payer::Account).into_iter().chain(address) {
            ledgers.push((payer, self.ledgers.open(payer, Spending::default).await?));
        }
        Ok(Turn { ledgers, limits: &self.limits, now })
    }
}

impl Turn<'_> {
    /// Refuses if `budget` is spent. That spends nothing.
    pub fn check(&mut self, budget: Budget) -> Result<()> {
        for (payer, ledger) in &mut self.ledgers {
            if let Some((limit, scope)) = budget.terms(*payer, self.limits)
                && ledger.window(budget, self.limits).wait(limit, self.now).is_some()
            {
                let refusal =
                    Code::RateLimited.because("that has been done too often; wait and try again");
                return Err(refusal.retry_after(budget.span(self.limits)).with("scope", scope));
            }
        }
        Ok(())
    }

    /// Refuses while too many failures have the account or the address locked out.
    pub fn check_unlocked(&self) -> Result<()> {
        let until = self.ledgers.iter().filter_map(|(_, ledger)| ledger.locked_until).max();
        match until.filter(|until| *until > self.now) {
            Some(until) => {
                let refusal = Code::LockedOut.because("too many wrong codes; wait and try again");
                Err(refusal.retry_after(until.since(self.now)))
            }
            None => Ok(()),
        }
    }

    pub fn spend(&mut self, budget: Budget) {
        for (payer, ledger) in &mut self.ledgers {
            if budget.terms(*payer, self.limits).is_some() {
                ledger.window(budget, self.limits).spend(self.now);
            }
        }
    }

    /// Spends from the account's budget alone, so that a crowd at one address is not held up.
    pub fn spend_own(&mut self, budget: Budget) {
        if let Some((Payer::Account(_), ledger)) = self.ledgers.first_mut() {
            ledger.window(budget, self.limits).spend(self.now);
        }
    }

    /// Counts a failure. Returns whether that has locked the account or the address out.
    pub fn fail(&mut self) -> bool {
        self.spend(Budget::Failures);
        let (limits, now, mut is_locked) = (self.limits, self.now, false);
        for (_, ledger) in &mut self.ledgers {
            if ledger
                .window(Budget::Failures, limits)
                .wait(limits.face_room_fails_before_lockout, now)
                .is_some()
            {
                ledger.spent.remove(&Budget::Failures);
                ledger.locked_until = Some(now + seconds(limits.face_room_lockout_seconds));
                is_locked = true;
            }
        }
        is_locked
    }
}
