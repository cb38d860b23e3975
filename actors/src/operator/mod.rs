//! What the person who runs the server can do, and no client can. All of it is audited.

mod accounts;
mod codes;
mod credentials;
mod selection;

use std::{num::NonZeroU32, path::PathBuf, sync::Arc};

use serde::{Deserialize, Serialize};

pub use self::{
    accounts::{Account, Measure},
    codes::CodeView,
    selection::Selection,
};
use crate::{
    config::Config,
    platform::Platform,
    rotation,
    runtime::threads::Threads,
    services::Services,
    startup::KeyForm,
    upkeep::{DataError, Progress},
    wire::{
        error::Result,
        id::{SignUpCodeId, TokenId},
        secret::Secret,
    },
};

/// Something that the operator wants done. An `account` is a username, an owner's id, or the handle
/// of one of their Bots with its `@`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the variants say what their fields are")]
pub enum Order {
    /// Lists accounts and, if there is a `measure`, takes it against each.
    Accounts { which: Selection, measure: Option<Measure> },
    /// Gives an account a random password, and ends its logins and recovery codes.
    ResetPassword { account: String },
    /// Ends a connector token, and makes one like it. `token` may be left out if there is only one.
    ReissueToken { account: String, token: Option<TokenId> },
    /// Makes a sign-up code that admits `uses` accounts within `days`.
    MakeCode { label: String, uses: NonZeroU32, days: u16 },
    /// Lists the sign-up codes.
    ListCodes,
    /// Ends a sign-up code.
    RevokeCode { code: SignUpCodeId },
}

/// What came of an [`Order`]. A secret in it is shown once.
#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
#[expect(missing_docs, reason = "the variants say what their fields are")]
pub enum Obeyed {
    /// The accounts that were selected, as they were before any measure.
    Accounts { accounts: Vec<Account> },
    /// An account's new password.
    Password { username: String, password: Secret },
    /// An account's new connector token, and the one that it `replaces`.
    Token { username: String, token_id: TokenId, token: Secret, replaces: Option<TokenId> },
    /// A new sign-up code.
    Code { code: Secret, terms: CodeView },
    /// The sign-up codes that there now are.
    Codes { codes: Vec<CodeView> },
}

impl Platform {
    /// Carries out an order. Streams and cached tokens follow it before it returns.
    pub async fn obey(&self, order: Order) -> Result<Obeyed> {
        self.timer.catch_up(&self.services).await;
        obey(&self.services, order).await
    }
}

async fn obey(services: &Arc<Services>, order: Order) -> Result<Obeyed> {
    match order {
        Order::Accounts { which, measure } => accounts::handle(services, which, measure).await,
        Order::ResetPassword { account } => credentials::reset_password(services, account).await,
        Order::ReissueToken { account, token } => {
            credentials::reissue_token(services, account, token).await
        }
        Order::MakeCode { label, uses, days } => codes::make(services, label, uses, days).await,
        Order::ListCodes => codes::list(services).await,
        Order::RevokeCode { code } => codes::revoke(services, code).await,
    }
}

/// The data of a server that is not running. It serves nobody, and sends nothing.
pub struct Stopped(Config);

impl Stopped {
    /// The caller must keep any server off the data. This must be used inside an actix system.
    pub fn new(config: Config) -> Self {
        Self(config)
    }

    /// Carries out an order. The outer error is about the data, and the inner one about the order.
    pub async fn obey(self, order: Order) -> Result<Result<Obeyed>, DataError> {
        self.with(KeyForm::AsSet, async |services| {
            let outcome = obey(services, order).await;
            services.sweep_attachments().await.map(|()| outcome)
        })
        .await
    }

    /// Seals everything with a new master key, which it writes to the key's file. That is `wrapped`
    /// by Vault if Vault is set.
    pub async fn rotate_key(self, wrapped: bool) -> Result<(), DataError> {
        self.with(KeyForm::Any, async |services| rotation::rotate(services, wrapped).await).await
    }

    /// Moves the data from its files to PostgreSQL. Returns how many rows there were, and the folders that
    /// the files have been put in.
    pub async fn move_to_postgres(
        self,
        progress: impl Progress,
    ) -> Result<(u64, Vec<PathBuf>), DataError> {
        let (data, now) = (self.0.data.clone(), self.0.clock.now());
        data.check_vacant()?;
        Self(Config { data: data.files(), ..self.0 })
            .with(KeyForm::AsSet, async |_| Ok(()))
            .await?;
        data.move_to_postgres(now, progress)
    }

    /// Signs the audit log as it stands.
    pub async fn accept_audit_log(self) -> Result<(), DataError> {
        let accepting = Self(Config { accepts_audit_log: true, ..self.0 });
        accepting.with(KeyForm::AsSet, async |_| Ok(())).await
    }

    async fn with<T>(
        self,
        form: KeyForm,
        work: impl AsyncFnOnce(&Arc<Services>) -> Result<T, DataError>,
    ) -> Result<T, DataError> {
        let _alone = self.0.data.hold_off_others()?;
        if matches!(form, KeyForm::Any) || self.0.accepts_audit_log {
            self.0.data.check_no_node_runs()?;
        }
        let threads = Threads::default();
        let outcome =
            async { work(&Services::open(&self.0, form, Vec::new(), &threads).await?).await }.await;
        threads.stop();
        outcome
    }
}
