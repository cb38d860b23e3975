//! What sign-up and onboarding share.

use crate::{
    access::{Entrance, SignUpRules},
    custody::Passwords,
    ops::{free_text, prelude::*},
    pip::keys,
    store::Owner,
    wire::{fact::Actor, name, secret::Secret, time::zone_name},
};

/// An account as its future owner described it.
pub struct NewAccount<'a> {
    pub username: &'a str,
    pub password: &'a Secret,
    /// The password has passed through an assistant.
    pub provisional: bool,
    pub display_name: Option<&'a str>,
    pub timezone: Option<&'a str>,
    pub signup_code: Option<&'a Secret>,
}

impl NewAccount<'_> {
    /// Opens the account and does `furnish` with it, all or nothing, within the address's budget.
    pub async fn open<T: Send + 'static>(
        self,
        cx: &Visit,
        furnish: impl Fn(&mut Tx<'_>, &Owner) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let code = given(self.signup_code.map(Secret::expose));
        let checks = (&cx.platform.attempts, &cx.services().store);
        let Entrance { attempt, code } =
            cx.platform.sign_up.admit(checks, cx.source, code, cx.now()).await?;
        cx.services().check_disk(0)?;
        let owner = self.owner(cx).await?;
        let account = owner.username_key.clone();
        let key = keys::first(&cx.services().master_key, owner.id, cx.now())?;
        let opened = cx.services().store.commit(move |tx| {
            if tx.owner_named(&owner.username_key)?.is_some() {
                return Err(Code::UsernameTaken.because("username: it is taken; choose another"));
            }
            code.iter().try_for_each(|code| SignUpRules::spend(tx, *code))?;
            tx.insert(&owner)?;
            tx.add_account_key(&key)?;
            let fact = Fact::OwnerRegistered { username: &owner.username };
            tx.audit(Actor::Owner(owner.id), owner.id, &[owner.id], &fact)?;
            furnish(tx, &owner)
        });
        let opened = opened.await?;
        attempt.charge();
        cx.platform.attempts.forgive(cx.source, account).await;
        Ok(opened)
    }

    async fn owner(self, cx: &Visit) -> Result<Owner> {
        let username = name::username(self.username)?;
        free_text::check_name("username", &username)?;
        Passwords::check("password", self.password)?;
        let display_name = free_text::display_name("display_name", self.display_name)?;
        let timezone = given(self.timezone).map(zone_name).transpose()?;
        Ok(Owner {
            username_key: name::username_key(&username),
            password_hash: cx.services().passwords.hash(self.password).await?,
            password_provisional: self.provisional,
            display_name: display_name.unwrap_or_else(|| username.clone()),
            timezone: timezone.unwrap_or_else(|| cx.platform.default_timezone.clone()),
            signed_up_from: Some(cx.source.address.to_canonical().to_string()),
            username,
            ..Owner::blank(OwnerId::new(cx.now()), cx.now())
        })
    }
}

/// A new login.
#[derive(Serialize, JsonSchema)]
pub struct Login {
    pub owner_id: OwnerId,
    /// Shown once. It lapses after 30 days without use.
    pub owner_token: Secret,
}
