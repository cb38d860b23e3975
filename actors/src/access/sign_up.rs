//! Who may open an account.

use super::{Attempts, Source, attempts::Attempt};
use crate::{
    store::{SignUpCode, Store, Tx},
    wire::{
        error::{Code, Error, Result},
        id::SignUpCodeId,
        secret::{self, Secret},
        time::Timestamp,
        words,
    },
};

words! {
    /// Who may open an account.
    SignUpMode {
        /// Anyone.
        Open = "open",
        /// Whoever has one of the operator's codes.
        WithCode = "code",
        /// Nobody.
        Closed = "closed",
    }
}

/// The operator's choice of who may sign up.
#[derive(Debug, Clone)]
pub struct SignUpRules {
    /// Who may.
    pub mode: SignUpMode,
    /// Each admits anyone who has it, and lifts the budget of their address.
    pub codes: Vec<Secret>,
}

/// A sign-up that may go ahead.
pub struct Entrance {
    pub attempt: Attempt,
    /// The stored code of which it takes a use.
    pub code: Option<SignUpCodeId>,
}

fn refusal() -> Error {
    Code::SignupCodeRequired.because("signup_code: ask this server's operator for a valid one")
}

impl SignUpRules {
    /// Starts the sign-up of someone who may have brought a code.
    pub(crate) async fn admit(
        &self,
        (attempts, store): (&Attempts, &Store),
        from: Source,
        code: Option<&str>,
        now: Timestamp,
    ) -> Result<Entrance> {
        let given = match (self.mode, code) {
            (SignUpMode::Closed, _) => {
                return Err(Code::SignupClosed.because("this server opens no new accounts"));
            }
            (SignUpMode::WithCode, None) => return Err(refusal()),
            (SignUpMode::Open, None) => {
                return Ok(Entrance { attempt: attempts.sign_up(from, now).await?, code: None });
            }
            (_, Some(given)) => given.trim(),
        };
        let guess = attempts.guess(from, None, now).await?;
        let is_given =
            |known: &Secret| secret::fingerprint(known.expose()) == secret::fingerprint(given);
        let mut code = None;
        if !self.codes.iter().any(is_given) {
            let fingerprint = secret::typed_fingerprint(given);
            let stored = store.read(move |db| db.signup_code_with(&fingerprint)).await?;
            code = stored.filter(|code| code.is_usable(now)).map(|code| code.id);
            if code.is_none() {
                guess.charge();
                return Err(refusal());
            }
        }
        let attempt = attempts.sign_up(Source { trusted: true, ..from }, now).await?;
        Ok(Entrance { attempt, code })
    }

    /// Takes one use of a stored code, if it still has one.
    pub(crate) fn spend(tx: &mut Tx<'_>, id: SignUpCodeId) -> Result<()> {
        let code = tx.find(id)?.filter(|code| code.is_usable(tx.now())).ok_or_else(refusal)?;
        tx.update(&SignUpCode { uses: code.uses + 1, ..code })
    }
}
