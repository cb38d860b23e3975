//! Who may open an account.

use super::{Attempts, Source, attempts::Attempt};
use crate::wire::{
    error::{Code, Result},
    secret::{self, Secret},
    time::Timestamp,
    words,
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

impl SignUpRules {
    /// Starts the sign-up of someone who may have brought a code.
    pub(crate) async fn admit(
        &self,
        attempts: &Attempts,
        from: Source,
        code: Option<&str>,
        now: Timestamp,
    ) -> Result<Attempt> {
        let refusal = || {
            Code::SignupCodeRequired
                .because("signup_code: ask this server's operator for a valid one")
        };
        match (self.mode, code) {
            (SignUpMode::Closed, _) => {
                Err(Code::SignupClosed.because("this server opens no new accounts"))
            }
            (SignUpMode::WithCode, None) => Err(refusal()),
            (SignUpMode::Open, None) => attempts.sign_up(from, now).await,
            (_, Some(code)) => {
                let (guess, given) =
                    (attempts.guess(from, None, now).await?, secret::fingerprint(code.trim()));
                if !self.codes.iter().any(|known| secret::fingerprint(known.expose()) == given) {
                    guess.charge();
                    return Err(refusal());
                }
                attempts.sign_up(Source { trusted: true, ..from }, now).await
            }
        }
    }
}
