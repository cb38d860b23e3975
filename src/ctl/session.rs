//! The Bot that a command acts as, and its owner if they are signed in.

use anyhow::{Context, Result};

use super::{
    home::{Credentials, Home, OwnerLogin},
    output::{Failure, Output},
    text::Text,
    times::Zone,
};
use crate::client::{
    Answer, BotId, Call, Client, Code, Handle, Key, RelationshipId, Signer,
    api::{ListFriends, ReadProfile, Relationship},
};

#[derive(Debug)]
pub struct Session {
    pub home: Home,
    pub name: String,
    pub me: Credentials,
    pub bot: Client,
    pub output: Output,
}

impl Session {
    /// As the Bot `name`, or the only one that there is.
    pub fn open(home: Home, name: Option<String>, output: Output) -> Result<Self> {
        let name = name.map_or_else(|| home.only_name(), Ok)?;
        let me = home.credentials(&name)?;
        let connect = || {
            let key = Key::from_pem(&me.kid, me.private_key_pem.expose())?;
            let signer = Signer { bot_id: me.bot_id, key };
            anyhow::Ok(Client::new(&me.base)?.for_model().as_bot(me.bot_token.clone(), signer))
        };
        let bot =
            connect().with_context(|| format!("cannot use {}", home.file(&name).display()))?;
        Ok(Self { home, name, me, bot, output })
    }

    /// The owner, if this machine has a login of theirs. Its answers are not laid out for a model.
    pub fn owner(&self) -> Result<Option<Client>> {
        let login = self.home.login(&self.name, self.me.owner_id);
        let client =
            |OwnerLogin { base, owner_token, .. }| Ok(Client::new(&base)?.with_token(owner_token));
        login.map(client).transpose()
    }

    /// Makes a call as the owner, unless they are not signed in.
    pub async fn if_owner<C: Call>(&self, call: &C) -> Result<Option<Answer<C::Answer>>> {
        let Some(owner) = self.owner()? else { return Ok(None) };
        match owner.for_model().call(call).await {
            Err(error) if error.is(Code::Unauthorized) => Ok(None),
            outcome => Ok(Some(outcome?)),
        }
    }

    /// Makes a call as the owner.
    pub async fn as_owner<C: Call>(&self, call: &C) -> Result<Answer<C::Answer>> {
        let signed_out = || {
            Failure::new("only the owner can do this, and they are not signed in here")
                .hint(format!("the owner can do it at {}, or run `botctl login`", self.console()))
        };
        Ok(self.if_owner(call).await?.ok_or_else(signed_out)?)
    }

    /// Makes a call as the owner, and prints that `what` is done.
    pub async fn owner_does(&self, call: &impl Call, what: &str) -> Result<()> {
        self.output.answer(&self.as_owner(call).await?, &Text::done(what))
    }

    /// Makes a call as the Bot, or as the owner if they ask to.
    pub async fn call<C: Call>(&self, as_owner: bool, call: &C) -> Result<Answer<C::Answer>> {
        if as_owner { self.as_owner(call).await } else { Ok(self.bot.call(call).await?) }
    }

    pub fn console(&self) -> String {
        format!("{}/ui", self.me.base)
    }

    /// The owner's time zone, if it can be read.
    pub async fn zone(&self) -> Zone {
        let call = ReadProfile { bot_id: self.me.bot_id };
        let profile = match self.bot.call(&call).await {
            Ok(profile) => Some(profile),
            Err(_) => self.if_owner(&call).await.ok().flatten(),
        };
        Zone::named(profile.as_ref().map(|profile| &*profile.owner_timezone))
    }

    /// The friend whose handle, Bot id or relationship id is `peer`.
    pub async fn friend(&self, peer: &str) -> Result<Relationship> {
        let peer = peer.trim();
        let is_meant = |friend: &Relationship| {
            RelationshipId::parse(peer) == Some(friend.relationship_id)
                || BotId::parse(peer) == Some(friend.peer.bot_id)
                || Handle::typed(peer) == friend.peer.handle
        };
        let friends = self.bot.call(&ListFriends {}).await?.into_inner().friends;
        let unknown = || {
            Failure::new(format!("{peer} is no friend of {}", self.me.handle))
                .hint("`botctl friends` lists their handles")
        };
        Ok(friends.into_iter().find(is_meant).ok_or_else(unknown)?)
    }
}
