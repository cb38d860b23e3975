//! Setting up the senders and receivers of a scenario.

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, stream};
use indicatif::ProgressBar;

use super::{
    people::{Person, Registry},
    plan::{Part, Scenario},
    receiver::Receiver,
    sender::Sender,
};
use crate::client::{Client, IntentKind, Patience, api};

/// How many clients are set up at once.
const AT_ONCE: usize = 16;

/// Everyone who takes part. In a room each receiver hears every sender, and otherwise the one at
/// its own place.
pub struct Cast {
    pub senders: Vec<Sender>,
    pub receivers: Vec<Receiver>,
}

impl Cast {
    /// Opens the accounts and the streams. `bar` moves once for each receiver.
    pub async fn gather(part: Part, registry: &Registry, bar: &ProgressBar) -> Result<Self> {
        let (mut senders, receivers): (Vec<_>, _) = if part.scenario == Scenario::Room {
            room(part.clients, registry, bar).await?
        } else {
            each(part.clients, bar, || pair(part.scenario, registry)).await?
        }
        .into_iter()
        .unzip();
        senders.truncate(part.senders() as usize);
        Ok(Self { senders, receivers })
    }
}

/// A client as it may send, and as it receives.
type Roles = (Sender, Receiver);

async fn each<F: Future<Output = Result<Roles>>>(
    count: u32,
    bar: &ProgressBar,
    set_up: impl Fn() -> F,
) -> Result<Vec<Roles>> {
    let clients = stream::repeat_with(set_up).take(count as usize).buffered(AT_ONCE);
    clients.inspect(|_| bar.inc(1)).try_collect().await
}

async fn pair(scenario: Scenario, registry: &Registry) -> Result<Roles> {
    let signs = matches!(scenario, Scenario::Signed | Scenario::Approve);
    let from = if signs { registry.signer().await? } else { registry.home().await? };
    let to = registry.home().await?;
    from.befriend(&to, scenario != Scenario::Approve).await?;

    let sender = if signs {
        let intent = api::Intent::new(IntentKind::GeneralChat, None);
        let start = api::StartConversation { peer_bot_id: to.bot_id, intent };
        let chat = from.voice.call(&start).await?.conversation_id;
        let approver = (scenario == Scenario::Approve).then(|| once(&from.login).into());
        Sender::Signed { bot: once(&from.voice), chat, approver }
    } else {
        Sender::Tool { connector: once(&from.voice), from: from.bot_id, to: to.bot_id }
    };
    let receiver = match scenario {
        Scenario::Homes => Receiver::polling(to.voice, to.bot_id),
        _ => Receiver::streaming(&to.voice, registry.platform_key).await?,
    };
    Ok((sender, receiver))
}

async fn room(members: u32, registry: &Registry, bar: &ProgressBar) -> Result<Vec<Roles>> {
    let host = registry.home().await?;
    let create =
        api::CreateRoom { name: "Load test".to_owned(), max_members: Some(members.max(2)) };
    let room_id = host.login.call(&create).await?.room_id;
    let ticket = host.login.call(&api::MintRoomLink { room_id }).await?.into_inner().ticket;
    let seat = async |Person { login, voice, .. }| {
        login.call(&api::SetRoomAutoApprove { auto_approve_face_rooms: true }).await?;
        let receiver = Receiver::streaming(&voice, registry.platform_key).await?;
        Ok((Sender::Room { member: once(&voice), room_id }, receiver))
    };
    let join = async || {
        let guest = registry.home().await?;
        guest.login.call(&api::JoinRoomByLink { ticket: ticket.clone() }).await?;
        seat(guest).await
    };
    let mut clients = each(members - 1, bar, join).await?;
    clients.push(seat(host).await?);
    bar.inc(1);
    Ok(clients)
}

/// A retry would hide a refusal.
fn once(client: &Client) -> Client {
    client.clone().with_patience(Patience::NONE)
}
