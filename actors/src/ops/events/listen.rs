use crate::{
    access::Principal,
    inbox::{Interest, Listener, Subscription},
    ops::prelude::*,
    platform::Platform,
    wire::{
        input::{Lenient, Switch},
        json::{self, Fields},
    },
};

/// Follows the events of all the caller's Bots as Server-Sent Events, with no gap or repeat.
/// Each has its cursor as `id`, its type as `event`, and the queue item as `data`. An event for one
/// Bot adds `to_bot_id`, and a room's event comes once.
#[derive(Deserialize, JsonSchema)]
pub struct Listen {
    /// Only this Bot's events.
    bot_id: Option<BotId>,
    /// The cursor to go on from; the header `Last-Event-ID` wins over it. Now, by default.
    since: Option<Lenient>,
    /// Only events of these types, separated by commas.
    types: Option<String>,
    /// For a login: also sends the event `changed`, with no id, soon after anything is audited for
    /// its owner. A page that shows their data can then load it again.
    #[serde(default)]
    changes: Switch,
}

impl Platform {
    /// Opens a stream for any kind of caller. `params` are the fields of [`Listen`].
    pub async fn listen(&self, caller: Principal, params: &Fields) -> Result<Listener> {
        let Listen { bot_id, since, types, changes: Switch(changes) } =
            json::decode(params, Code::InvalidRequest)?;
        if changes && !caller.is_login() {
            return Err(Code::OwnerOnly.because("changes: only a login may ask for them"));
        }
        if let Some(id) = bot_id {
            self.services.store.read(move |db| caller.own_bot(db, id)).await?;
        }
        // A client may ask for a type that only another server has, so those are passed over.
        let kinds = given(types.as_deref()).map(|types| {
            types
                .split(',')
                .filter_map(|kind| kind.trim().to_ascii_lowercase().parse().ok())
                .collect()
        });
        let interest = Interest::Inbox { bot: bot_id.or(caller.scope), kinds };
        let listener = self.open_listener(caller, interest, since.map(Lenient::as_cursor)).await?;
        Ok(listener.telling_changes(changes))
    }

    pub(in crate::ops) async fn open_listener(
        &self,
        caller: Principal,
        interest: Interest,
        since: Option<Seq>,
    ) -> Result<Listener> {
        Listener::open(self.subscribe(caller, interest)?, self.services.store.clone(), since).await
    }

    /// Gives `caller` a place in the feed, if there is room for another listener.
    pub(in crate::ops) fn subscribe(
        &self,
        caller: Principal,
        interest: Interest,
    ) -> Result<Subscription> {
        let client = (caller.token, self.shares.listeners.admit((&caller).into())?);
        Ok(Subscription::open(self.feed.clone(), caller.owner, Some(client), interest))
    }
}
