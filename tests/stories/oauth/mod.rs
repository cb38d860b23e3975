//! Connecting by OAuth.

mod clients;
mod consent;
mod tokens;

use crate::kit::*;

/// `fields` with `changes`.
fn with(mut fields: Value, changes: &Value) -> Value {
    fields.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    fields
}

/// The rows of an owner's token list that came by OAuth, as an array.
async fn listed(owner: &Person) -> Value {
    let all = owner.login.get("/v1/connector-tokens").await.ok();
    all["tokens"].list().iter().filter(|token| token["oauth"] == true).cloned().collect()
}
