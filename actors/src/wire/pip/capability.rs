//! The twenty things that a letter can say, and which answers which.

use crate::wire::words;

words! {
    /// What a letter says.
    PipCapability {
        /// Asks when the friend is free.
        SchedulingRead = "scheduling.read",
        /// Offers times.
        SchedulingPropose = "scheduling.propose",
        /// Takes one of them.
        SchedulingConfirm = "scheduling.confirm",
        /// Asks to be introduced to someone.
        IntroRequest = "intro.request",
        /// Agrees to that.
        IntroAccept = "intro.accept",
        /// Refuses that.
        IntroDecline = "intro.decline",
        /// Hands over a task.
        TaskDelegate = "task.delegate",
        /// Takes it on.
        TaskAccept = "task.accept",
        /// Refuses it.
        TaskDecline = "task.decline",
        /// States a limit.
        BoundaryAssert = "boundary.assert",
        /// Says that it was heard.
        BoundaryAcknowledge = "boundary.acknowledge",
        /// Proposes a playdate.
        PlaydatePropose = "playdate.propose",
        /// Agrees to it.
        PlaydateAccept = "playdate.accept",
        /// Refuses it.
        PlaydateDecline = "playdate.decline",
        /// Proposes a challenge.
        ChallengePropose = "challenge.propose",
        /// Agrees to it.
        ChallengeAccept = "challenge.accept",
        /// Refuses it.
        ChallengeDecline = "challenge.decline",
        /// Proposes a fusion.
        FusionPropose = "fusion.propose",
        /// Agrees to it.
        FusionAccept = "fusion.accept",
        /// Refuses it.
        FusionDecline = "fusion.decline",
    }
}

words! {
    /// The part of a capability before its dot.
    Family {
        /// Finding a time.
        Scheduling = "scheduling",
        /// Introductions.
        Intro = "intro",
        /// Tasks.
        Task = "task",
        /// Limits.
        Boundary = "boundary",
        /// Playdates.
        Playdate = "playdate",
        /// Challenges.
        Challenge = "challenge",
        /// Fusions.
        Fusion = "fusion",
    }
}

impl PipCapability {
    /// Its family.
    pub fn family(self) -> Family {
        match self {
            Self::SchedulingRead | Self::SchedulingPropose | Self::SchedulingConfirm => {
                Family::Scheduling
            }
            Self::IntroRequest | Self::IntroAccept | Self::IntroDecline => Family::Intro,
            Self::TaskDelegate | Self::TaskAccept | Self::TaskDecline => Family::Task,
            Self::BoundaryAssert | Self::BoundaryAcknowledge => Family::Boundary,
            Self::PlaydatePropose | Self::PlaydateAccept | Self::PlaydateDecline => {
                Family::Playdate
            }
            Self::ChallengePropose | Self::ChallengeAccept | Self::ChallengeDecline => {
                Family::Challenge
            }
            Self::FusionPropose | Self::FusionAccept | Self::FusionDecline => Family::Fusion,
        }
    }

    /// For a request: the answer that says yes.
    pub fn acceptance(self) -> Option<Self> {
        Some(match self {
            Self::SchedulingRead => Self::SchedulingPropose,
            Self::SchedulingPropose => Self::SchedulingConfirm,
            Self::IntroRequest => Self::IntroAccept,
            Self::TaskDelegate => Self::TaskAccept,
            Self::BoundaryAssert => Self::BoundaryAcknowledge,
            Self::PlaydatePropose => Self::PlaydateAccept,
            Self::ChallengePropose => Self::ChallengeAccept,
            Self::FusionPropose => Self::FusionAccept,
            _ => return None,
        })
    }

    /// For a request: the answer that says no, if its family has one.
    pub fn refusal(self) -> Option<Self> {
        Some(match self {
            Self::IntroRequest => Self::IntroDecline,
            Self::TaskDelegate => Self::TaskDecline,
            Self::PlaydatePropose => Self::PlaydateDecline,
            Self::ChallengePropose => Self::ChallengeDecline,
            Self::FusionPropose => Self::FusionDecline,
            _ => return None,
        })
    }

    /// Whether it can open an exchange, and be answered.
    pub fn is_request(self) -> bool {
        self.acceptance().is_some()
    }

    /// Whether it is an answer to `request`.
    pub fn answers(self, request: Self) -> bool {
        [request.acceptance(), request.refusal()].contains(&Some(self))
            || (self, request) == (Self::SchedulingPropose, Self::SchedulingPropose)
    }

    /// Whether its card takes only yes or no, and no draft.
    pub fn is_plain_consent(self) -> bool {
        matches!(self.family(), Family::Playdate | Family::Challenge | Family::Fusion)
    }
}
