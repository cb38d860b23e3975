//! What a load tester asks for, and when each line is therefore due.

use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};
use serde::Serialize;

/// A kind of traffic.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Scenario {
    /// Bots sign lines with their own keys and send them over REST, with auto-approve on.
    Signed,
    /// Connectors send lines over MCP, with auto-approve on.
    Mcp,
    /// Bots draft signed lines, and their owners approve each.
    Approve,
    /// All clients sit in one room, and up to 8 of them write.
    Room,
    /// FlyBot homes send over MCP, and poll their inboxes, cards and rooms.
    Homes,
    /// Clients only listen. Each gets one line at the end, to show that it still does.
    Idle,
    /// All of these at once, with equal shares of the clients and the rate.
    Mix,
}

impl std::fmt::Display for Scenario {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// The size of a run.
#[derive(Debug, Clone, Copy, Args, Serialize)]
pub struct Plan {
    /// The kind of traffic.
    #[arg(ignore_case = true)]
    pub scenario: Scenario,
    /// How many clients receive lines. Outside a room, each has a friend who sends them.
    #[arg(long, default_value_t = 60, value_parser = value_parser!(u32).range(1..=100_000))]
    pub clients: u32,
    /// Lines a second, from all senders together.
    #[arg(long, default_value_t = 200, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub rate: u32,
    /// For how long lines are sent.
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u32).range(1..=86_400))]
    pub seconds: u32,
    /// The characters in a line.
    #[arg(long, default_value_t = 200, value_parser = value_parser!(u16).range(40..=4_000))]
    pub length: u16,
    /// Milliseconds between the polls of a home.
    #[arg(long, default_value_t = 4_000, value_parser = value_parser!(u32).range(10..=60_000))]
    pub poll_ms: u32,
    /// Seconds for which the server is watched after all clients have left.
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(0..=3_600))]
    pub linger: u32,
}

/// One scenario's share of a run.
#[derive(Debug, Clone, Copy)]
pub(super) struct Part {
    pub scenario: Scenario,
    pub clients: u32,
    rate: f64,
    span: Duration,
}

const MIXED: [Scenario; 6] = {
    use Scenario::{Approve, Homes, Idle, Mcp, Room, Signed};
    [Signed, Mcp, Approve, Room, Homes, Idle]
};

const ROOM_WRITERS: u32 = 8;

impl Plan {
    pub(super) fn span(&self) -> Duration {
        Duration::from_secs(self.seconds.into())
    }

    pub(super) fn poll_every(&self) -> Duration {
        Duration::from_millis(self.poll_ms.into())
    }

    pub(super) fn parts(&self) -> Vec<Part> {
        let (rate, span) = (f64::from(self.rate), self.span());
        if self.scenario != Scenario::Mix {
            return vec![Part { scenario: self.scenario, clients: self.clients, rate, span }];
        }
        // Idle clients take a share of the clients, and none of the rate.
        let (clients, rate) = (self.clients.div_ceil(6), rate / 5.0);
        MIXED.map(|scenario| Part { scenario, clients, rate, span }).into()
    }
}

impl Part {
    pub fn senders(&self) -> u32 {
        if self.scenario == Scenario::Room { self.clients.min(ROOM_WRITERS) } else { self.clients }
    }

    /// How long after the start a sender's `nth` line is due, if it has one. The senders take
    /// turns on a fixed schedule, whatever the server does.
    pub fn due(&self, sender: u32, nth: u32) -> Option<Duration> {
        let turn = f64::from(nth) * f64::from(self.senders()) + f64::from(sender);
        let due = Duration::try_from_secs_f64(turn / self.rate).ok()?;
        if self.scenario == Scenario::Idle {
            (nth == 0).then(|| self.span + due)
        } else {
            (due < self.span).then_some(due)
        }
    }

    /// When its last line is due, or a little later.
    pub fn end(&self) -> Duration {
        self.due(self.senders() - 1, 0).unwrap_or_default().max(self.span)
    }
}
