//! Joining an invite of another server.

use super::take_join::JOINS;
use crate::{
    effects::{
        friendships::{self, Ask},
        pip::remote,
    },
    federation::{self, Peer, residents},
    ops::prelude::*,
    outbound::until_current,
    store::{Bot, Relationship},
    wire::{
        capability::Capabilities,
        input::Note,
        pip::{
            fact::PipFact,
            federation::{Join, Purpose, Report},
        },
        secret::Secret,
        status::RelationshipStatus,
    },
};

/// Has `bot` join the invite `code` of `peer`. That server gives the same answer to a repeat, so a call
/// whose answer was lost can be made again.
pub async fn join(
    cx: &Call,
    bot: &Bot,
    (peer, code): (&Peer, Secret),
    message: Option<Note>,
) -> Result<Relationship> {
    if cx.caller.as_bot().is_some() {
        return Err(Code::OwnerOnly.because("only the owner can join an invite of another server"));
    }
    let own = bot.party();
    let join =
        Join { code, bot: cx.read(move |db, _| residents::present(db, own.bot)).await?, message };
    let report: Report =
        federation::ask(cx.services(), (peer, JOINS), (Purpose::Join, Purpose::Joined), &join)
            .await?;

    until_current(async |_| {
        let (server, Report { relationship_id, seq, status, bot: inviter, .. }) =
            (peer.clone(), report.clone());
        let (inviter, message) = (
            cx.read(move |db, _| residents::believe(db, &server, inviter)).await?,
            join.message.clone(),
        );
        let server = peer.origin.clone();
        cx.commit_apart(move |tx, cx| {
            let inviter = remote::stand_in(tx, &inviter)?.party();
            if let Some(live) = friendships::live_between(tx, own, inviter.bot)? {
                return Err(friendships::exists(&live));
            }
            if tx.find(relationship_id)?.is_some() {
                return Err(Code::InvalidState.because(
                    "that server has not yet heard that the last friendship ended; try again later",
                ));
            }
            friendships::check_welcome(tx, own, inviter, None, cx.now)?;
            let ask = Ask {
                requester: own,
                target: inviter,
                invite_id: None,
                message: message.clone().map(Into::into),
                requested: Capabilities::default(),
                offered: Capabilities::default(),
            };
            friendships::check_room(tx, cx.limits(), &ask)?;
            let mut row = Relationship {
                id: relationship_id,
                announced: true,
                server: Some(server.clone()),
                remote_seq: seq,
                ..friendships::draw(tx, ask, RelationshipStatus::PendingTarget)
            };
            tx.insert(&row)?;
            tx.audit(
                cx.actor,
                row.id,
                &[own.owner],
                &PipFact::JoinedRemotely { relationship_id, server: &server }.into(),
            )?;
            if status == RelationshipStatus::Active {
                friendships::activate(tx, &mut row, &[], cx.actor)?;
            }
            Ok(row)
        })
        .await
    })
    .await
}
