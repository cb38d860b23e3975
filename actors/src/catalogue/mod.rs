//! One definition for each operation, and the path that every call takes whatever its door:
//! permission, admission, envelope, idempotency, confirm code, and then the operation itself.

mod confirm;
mod context;
mod entry;
mod signed;
mod spec;

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

pub use self::{
    confirm::{Summary, approve_url, owner_must_decide},
    context::{Call, Glance, Scope, TokenUse, Visit},
    entry::{Entry, Invocation},
    spec::{Door, Effect, Method, Route, Spec},
};
use crate::wire::error::Result;

/// Something that a client can ask for. The implementing type is its input, and its doc comment
/// is the description that OpenAPI and MCP publish.
pub trait Operation: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// Its name, its doors and who may call it.
    const SPEC: Spec;
    /// [`Call`] if it needs a token, and [`Visit`] if anyone may ask.
    type Context: context::Context;
    /// Its answer.
    type Output: Serialize + JsonSchema;

    /// Does the work.
    fn run(self, cx: &Self::Context) -> impl Future<Output = Result<Self::Output>> + Send;

    /// Whether this call [widens](Spec::widens) what others may see or do.
    fn widens(&self) -> bool {
        Self::SPEC.widens
    }

    /// For a [two-step](Spec::two_step) tool: what the owner is asked to confirm, or `None` if
    /// this call needs no confirming. It refuses what `run` would, so that nobody types a code
    /// in vain.
    fn summary(&self, _: &Self::Context) -> impl Future<Output = Result<Option<Summary>>> + Send {
        async { Ok(None) }
    }
}
