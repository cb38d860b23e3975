use super::new_account::{Login, NewAccount};
use crate::{
    effects::tokens,
    ops::prelude::*,
    wire::{input::present, secret::Secret},
};

/// Opens an account with no Bot, and signs in.
#[derive(Deserialize, JsonSchema)]
pub struct SignUp {
    /// 2 to 32 letters, digits, `.`, `_` or `-`. Its case is kept, and ignored.
    username: String,
    /// At least 8 characters.
    password: Secret,
    /// The name that friends see. The username by default.
    #[serde(default, deserialize_with = "present")]
    display_name: Option<String>,
    /// An IANA zone. The server's by default.
    timezone: Option<String>,
    /// From the server's operator, if they ask for one.
    signup_code: Option<Secret>,
}

impl Operation for SignUp {
    const SPEC: Spec = Spec::named("sign_up").post("/v1/owners", 201);
    type Context = Visit;
    type Output = Login;

    async fn run(self, cx: &Visit) -> Result<Login> {
        let account = NewAccount {
            username: &self.username,
            password: &self.password,
            provisional: false,
            display_name: self.display_name.as_deref(),
            timezone: self.timezone.as_deref(),
            signup_code: self.signup_code.as_ref(),
        };
        let signed_in = account.open(cx, |tx, owner| {
            Ok(Login { owner_id: owner.id, owner_token: tokens::issue_login(tx, owner.id)? })
        });
        signed_in.await
    }
}
