//! Which lines wait for their owner, for how long, and whose word releases them.

use std::time::Duration;

use super::{VERSION, limits::DAY, reach::Tie, screen};
use crate::wire::{
    calendar::ActionKind,
    intent::IntentKind,
    line::{Findings, HoldReason},
    status::TokenKind,
    views::{PolicyView, Ruling},
};

/// Why a text with these findings waits.
pub fn reason(findings: &Findings) -> HoldReason {
    if !findings.flagged.is_empty() {
        HoldReason::Risk
    } else if findings.has_files {
        HoldReason::Attachment
    } else if findings.injection {
        HoldReason::Policy
    } else {
        HoldReason::BlanketOutbound
    }
}

/// Why a line for a room waits.
pub fn reason_in_room(findings: &Findings) -> HoldReason {
    if is_clean(findings) { HoldReason::RoomAutoSendOff } else { reason(findings) }
}

/// Whether the screen found nothing. Only then can a standing permission release a text.
pub fn is_clean(findings: &Findings) -> bool {
    reason(findings) == HoldReason::BlanketOutbound
}

/// How long a line in this kind of chat waits before it lapses.
pub fn patience(kind: IntentKind) -> Duration {
    match kind {
        IntentKind::GeneralChat => DAY,
        IntentKind::ScheduleMeeting => Duration::from_hours(4),
    }
}

/// The reasons on the card of a line with these findings.
pub fn reasons(findings: &Findings) -> Vec<String> {
    let flagged = findings.flagged.iter().map(|category| format!("dlp.{category}"));
    std::iter::once("mvp.all_outbound_requires_approval".to_owned()).chain(flagged).collect()
}

/// The reasons on the card of an action.
pub fn action_reasons(kind: ActionKind) -> Vec<String> {
    let writes = (kind == ActionKind::Book).then_some("calendar.write");
    std::iter::once("action.commitment").chain(writes).map(str::to_owned).collect()
}

/// The explanation for a line that waits.
pub fn held(findings: &Findings) -> PolicyView {
    PolicyView {
        decision: Ruling::RequireApproval,
        reasons: reasons(findings),
        risk_flags: screen::flags(findings),
        hold_reason: Some(reason(findings)),
        policy_version: VERSION.to_owned(),
    }
}

/// The explanation for a clean line that left by itself, over this tie.
pub fn auto_approved(tie: Tie) -> PolicyView {
    let permission = match tie {
        Tie::Friendship => "owner.auto_approve_chat",
        Tie::Room => "room.context",
    };
    PolicyView {
        decision: Ruling::Allow,
        reasons: vec![permission.to_owned(), "dlp.clean".to_owned()],
        risk_flags: Vec::new(),
        hold_reason: None,
        policy_version: VERSION.to_owned(),
    }
}

/// Whether this token's word is the person's own. A model can read its own confirm code, so
/// its word counts only for a text in which the screen found nothing, sent unedited.
pub fn speaks_for_person(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Login | TokenKind::Host)
}
