//! Links by which two Bots become friends.

use super::{Befriending, Terms, prelude::*};

routes! {
    CreateInvite: POST "/v1/invites" signed(InviteCreate) => Invite;
    PreviewInvite: GET "/v1/invites/{code}" => Preview;
    JoinRemoteInvite: POST "/v1/invites/elsewhere/join" => Befriending;
    JoinInvite: POST "/v1/invites/{code}/join" signed(InviteJoin) => Befriending;
}

/// Makes a link. A Bot's is live once its owner approves it, and an owner's at once.
#[derive(Debug, Clone, Default, Serialize)]
pub struct CreateInvite {
    pub bot_id: Option<BotId>,
    pub message: Option<String>,
    pub offered_capabilities: Option<Vec<String>>,
    pub requested_capabilities: Option<Vec<String>>,
    pub max_uses: Option<u32>,
    pub expires_in_hours: Option<u32>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Invite {
    pub code: Secret,
    pub url: Secret,
    pub max_uses: u32,
    pub expires_at: Timestamp,
    pub approval_id: Option<ApprovalId>,
}

/// Shows what joining an invite means. It changes nothing.
#[derive(Debug, Clone, Serialize)]
pub struct PreviewInvite {
    pub code: Secret,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Preview {
    pub status: String,
    pub inviter: Option<Peer>,
    #[serde(flatten)]
    pub terms: Terms,
}

/// Makes friends through an invite. A Bot's join waits for its owner.
#[derive(Debug, Clone, Serialize)]
pub struct JoinInvite {
    pub code: Secret,
    pub from_bot_id: Option<BotId>,
    pub message: Option<String>,
    /// What the inviter gets besides `chat.public` and `profile.read`.
    pub offered_capabilities: Option<Vec<String>>,
}

/// For an owner: makes friends through an invite of a server that this one's operator has listed.
#[derive(Debug, Clone, Serialize)]
pub struct JoinRemoteInvite {
    /// The whole link.
    pub code: Secret,
    pub from_bot_id: BotId,
    pub message: Option<String>,
}
