//! Friends, requests, and what each side allows the other.

use super::{prelude::*, requests::Requests};
use crate::client::{
    RelationshipStatus,
    api::{Relationship, Reply},
};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List friends, with what each side allows the other.
    Friends,
    /// Ask a Bot to be friends.
    FriendRequest {
        handle: Handle,
        /// A note for its owner.
        #[arg(long)]
        message: Option<String>,
        /// What is both asked for and offered [default: chat.public,profile.read].
        #[arg(long, value_name = "CAPABILITIES")]
        caps: Option<Capabilities>,
        /// (owner) Send it at once, with no card.
        #[arg(long)]
        as_owner: bool,
    },
    /// List the friend requests that wait for an answer.
    #[command(visible_alias = "friend-requests")]
    Requests,
    /// (owner) Accept a friend request.
    Accept {
        #[arg(value_parser = values::relationship)]
        rel_id: RelationshipId,
        /// What is given besides chat.public and profile.read.
        #[arg(long, value_name = "CAPABILITIES")]
        grant: Option<Capabilities>,
    },
    /// (owner) Decline a friend request.
    Decline(One),
    /// (owner) Give a friend a capability. Free/busy covers 09:00-18:00 of the next 14 days.
    Grant {
        /// A handle, a Bot id or a relationship id.
        peer: String,
        #[arg(value_parser = values::word::<String>)]
        capability: String,
    },
    /// (owner) Take a capability back.
    RevokeGrant {
        #[arg(value_parser = values::grant)]
        grant_id: GrantId,
    },
    /// (owner) Let clean lines to one friend leave with no card, or stop that.
    AutoApprove {
        /// A handle, a Bot id or a relationship id.
        peer: String,
        /// `on` or `off`. Anything but on, true, 1 or yes is off.
        #[arg(value_parser = values::word::<String>)]
        state: String,
    },
    /// (owner) Stop chat and requests with a friend, both ways, and keep the friendship.
    Pause { peer: String },
    /// (owner) Lift that pause.
    Unpause { peer: String },
    /// (owner) End a friendship.
    Unfriend(One),
    /// (owner) End a friendship or a request, and take no more from that owner.
    Block(One),
}

#[derive(Debug, Args)]
pub struct One {
    #[arg(value_parser = values::relationship)]
    rel_id: RelationshipId,
}

impl Command {
    pub async fn run(self, cx: &Session) -> Result<()> {
        let consent = |relationship_id, decision, grant: Option<Capabilities>| api::Consent {
            relationship_id,
            decision,
            grant_capabilities: grant.map_or_default(Into::into),
        };
        match self {
            Self::Friends => list(cx).await,
            Self::FriendRequest { handle, message, caps, as_owner } => {
                let call = api::RequestFriend {
                    from_bot_id: Some(cx.me.bot_id),
                    target_handle: handle,
                    message,
                    requested_capabilities: caps.clone().map(Into::into),
                    offered_capabilities: caps.map(Into::into),
                };
                let request = cx.call(as_owner, &call).await?;
                cx.output.answer(&request, &progress(cx, "The request", &request))
            }
            Self::Requests => {
                let requests = Requests::load(cx).await?;
                cx.output.print(&requests, &requests.text())
            }
            Self::Accept { rel_id, grant } => {
                cx.owner_does(&consent(rel_id, Reply::Accept, grant), "Accepted").await
            }
            Self::Decline(One { rel_id }) => {
                cx.owner_does(&consent(rel_id, Reply::Decline, None), "Declined").await
            }
            Self::Grant { peer, capability } => {
                let Relationship { relationship_id, peer, .. } = cx.friend(&peer).await?;
                let what = format!("Granted {capability} to {}", peer.handle);
                cx.owner_does(&api::GiveGrant { relationship_id, capability, scope: None }, &what)
                    .await
            }
            Self::RevokeGrant { grant_id } => {
                cx.owner_does(&api::RevokeGrant { grant_id }, "Revoked").await
            }
            Self::AutoApprove { peer, state } => {
                let Relationship { relationship_id, peer, .. } = cx.friend(&peer).await?;
                let is_on = ["on", "true", "1", "yes"].contains(&state.as_str());
                let what = format!("Auto-approve is {} for {}", on_or_off(is_on), peer.handle);
                cx.owner_does(
                    &api::SetAutoApprove { relationship_id, auto_approve_chat: is_on },
                    &what,
                )
                .await
            }
            Self::Pause { peer } => {
                cx.owner_does(
                    &api::PauseFriend { relationship_id: cx.friend(&peer).await?.relationship_id },
                    "Paused",
                )
                .await
            }
            Self::Unpause { peer } => {
                cx.owner_does(
                    &api::ResumeFriend { relationship_id: cx.friend(&peer).await?.relationship_id },
                    "Resumed",
                )
                .await
            }
            Self::Unfriend(One { rel_id }) => {
                cx.owner_does(&api::RemoveFriend { relationship_id: rel_id }, "Unfriended").await
            }
            Self::Block(One { rel_id }) => {
                cx.owner_does(&api::Block { relationship_id: rel_id }, "Blocked").await
            }
        }
    }
}

fn on_or_off(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

/// Says how far `what`, a request or a join, has come.
pub fn progress(cx: &Session, what: &str, friendship: &api::Befriending) -> Text {
    let mut text = match (friendship.approval_id, friendship.status) {
        (_, RelationshipStatus::Active) => Text::done("You are friends"),
        (Some(card), RelationshipStatus::PendingRequesterOwner) => cx.held(what, card),
        _ => Text::of(format_args!("{what} waits for the other owner's answer.")),
    };
    text.field("Relationship", Some(friendship.relationship_id));
    text
}

pub fn introduce(text: &mut Text, Relationship { relationship_id, peer, .. }: &Relationship) {
    let api::Peer { handle, display_name, owner_display_name, .. } = peer;
    text.heading(format_args!(
        "{handle}  {display_name}, of {owner_display_name}  {relationship_id}"
    ));
}

async fn list(cx: &Session) -> Result<()> {
    let (answer, zone) = (cx.bot.call(&api::ListFriends {}).await?, cx.zone().await);
    let if_none = "No friends yet. `botctl invite` makes a link to give to one.";
    let text = Text::list(&answer.friends, if_none, |text, friend| {
        introduce(text, friend);
        if friend.paused {
            text.warning("The friendship is paused.");
        }
        let api::Grants { me_on_peer, peer_on_me } = &friend.capabilities;
        for (label, grants) in [("You may", me_on_peer), ("They may", peer_on_me)] {
            for api::Grant { grant_id, capability, expires_at, reply_only } in grants {
                let (limit, until) =
                    (if *reply_only { " (replies only)" } else { "" }, zone.show(*expires_at));
                text.field(
                    label,
                    Some(format_args!("{capability}{limit} until {until}  {grant_id}")),
                );
            }
        }
        text.field("Auto-approve", Some(on_or_off(friend.settings.auto_approve_chat)));
    });
    cx.output.answer(&answer, &text)
}
