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

use PipCapability::*;

impl PipCapability {
    /// Its family.
    pub fn family(self) -> Family {
        match self {
            SchedulingRead | SchedulingPropose | SchedulingConfirm => Family::Scheduling,
            IntroRequest | IntroAccept | IntroDecline => Family::Intro,
            TaskDelegate | TaskAccept | TaskDecline => Family::Task,
            BoundaryAssert | BoundaryAcknowledge => Family::Boundary,
            PlaydatePropose | PlaydateAccept | PlaydateDecline => Family::Playdate,
            ChallengePropose | ChallengeAccept | ChallengeDecline => Family::Challenge,
            FusionPropose | FusionAccept | FusionDecline => Family::Fusion,
        }
    }

    /// For a request: the answer that says yes.
    pub fn acceptance(self) -> Option<Self> {
        Some(match self {
            SchedulingRead => SchedulingPropose,
            SchedulingPropose => SchedulingConfirm,
            IntroRequest => IntroAccept,
            TaskDelegate => TaskAccept,
            BoundaryAssert => BoundaryAcknowledge,
            PlaydatePropose => PlaydateAccept,
            ChallengePropose => ChallengeAccept,
            FusionPropose => FusionAccept,
            _ => return None,
        })
    }

    /// For a request: the answer that says no, if its family has one.
    pub fn refusal(self) -> Option<Self> {
        Some(match self {
            IntroRequest => IntroDecline,
            TaskDelegate => TaskDecline,
            PlaydatePropose => PlaydateDecline,
            ChallengePropose => ChallengeDecline,
            FusionPropose => FusionDecline,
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
            || (self, request) == (SchedulingPropose, SchedulingPropose)
    }

    /// Whether its card takes only yes or no, and no draft.
    pub fn is_plain_consent(self) -> bool {
        matches!(self.family(), Family::Playdate | Family::Challenge | Family::Fusion)
    }
}
