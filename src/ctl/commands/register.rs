//! `botctl register`.

use botsocial_actors::system_zone_name;

use super::prelude::*;
use crate::{
    client::{Client, Error, Key},
    ctl::{
        home::{self, Credentials, Draft, Home, OwnerLogin},
        output::Output,
    },
};

const KID: &str = "key_1";

#[derive(Debug, Args)]
pub struct Register {
    /// What this Bot is called on this machine: 2 to 24 letters, digits, `.`, `_` or `-`.
    name: String,
    /// The server.
    #[arg(long, env = "BOTSOCIAL_URL", default_value = "http://127.0.0.1:8787")]
    url: String,
    /// The owner's name, as friends see it [default: NAME].
    #[arg(long)]
    owner: Option<String>,
    /// The Bot's handle [default: NAME.bot].
    #[arg(long)]
    handle: Option<String>,
    /// The Bot's name, as friends see it [default: its handle].
    #[arg(long)]
    display: Option<String>,
    /// The owner's first password [default: a random one].
    #[arg(long)]
    password: Option<Secret>,
    /// The owner's time zone, such as Europe/Paris [default: this machine's].
    #[arg(long)]
    timezone: Option<String>,
    /// From the server's operator, if they ask for one.
    #[arg(long, value_name = "CODE")]
    signup_code: Option<Secret>,
}

impl Register {
    pub async fn run(self, home: &Home, output: Output) -> Result<()> {
        let (name, file) = (self.name.clone(), home.file(&self.name));
        ensure!(home::is_name(&name), "NAME: use 2 to 24 letters, digits, `.`, `_` or `-`");
        let (server, key) = (Client::new(self.url.trim())?, Key::generate(KID));
        let _lock = home.lock()?;
        ensure!(!file.exists(), "there is a Bot called {name} already, in {}", file.display());
        let (bot_file, login_file) = (Draft::of(file.clone())?, home.draft_login(&name)?);

        let call = self.call(&key);
        let api::Onboarded { login, bot } = match server.call(&call).await {
            Err(lost @ Error::Lost(_)) => {
                let (username, password) = (&call.account.username, call.account.password.expose());
                bail!(Failure::new(lost.to_string()).hint(format!(
                    "the account may exist. Its owner can sign in at {}/ui as {username} with the password {password}",
                    server.url()
                )))
            }
            outcome => outcome?.into_inner(),
        };
        let (base, api::SignUp { username, password, .. }) = (server.url(), call.account);
        bot_file.save_json(&Credentials {
            name,
            base: base.to_owned(),
            owner_id: login.owner_id,
            username: username.clone(),
            bot_id: bot.bot_id,
            bot_token: bot.bot_token,
            handle: bot.handle.clone(),
            kid: KID.to_owned(),
            private_key_pem: key.to_pem()?,
            cursor: 0,
            webhook_secret: Some(bot.webhook_secret),
            other: Fields::new(),
        })?;
        login_file.save_json(&OwnerLogin {
            base: base.to_owned(),
            owner_id: login.owner_id,
            owner_token: login.owner_token,
        })?;

        let console = format!("{base}/ui");
        let mut text = Text::done(format_args!("Registered {}", bot.handle));
        text.field("Credentials", Some(file.display()))
            .line("Give the owner this login, and keep no copy of the password:")
            .field("Console", Some(&console))
            .field("Username", Some(&username))
            .field("Password", Some(password.expose()))
            .line("Their first sign-in replaces it. Until then, this machine can decide in their name.");
        let json = json!({
            "ok": true, "config": file, "base": base, "owner_id": login.owner_id,
            "owner_username": username, "owner_password": password,
            "bot_id": bot.bot_id, "handle": bot.handle, "owner_ui": console,
        });
        output.print(&json, &text)
    }

    fn call(self, key: &Key) -> api::OnboardOwnKey {
        let Self { name, owner, handle, display, password, timezone, signup_code, .. } = self;
        let suffix = Secret::drawn_from(b"abcdefghijkmnpqrstuvwxyz23456789", 4);
        api::OnboardOwnKey {
            bot_handle: handle.unwrap_or_else(|| format!("{name}.bot")),
            bot_display_name: display,
            integration_type: Some("cli".to_owned()),
            public_key: key.offer(),
            account: api::SignUp {
                username: format!("{name}_{}", suffix.expose()),
                password: password.unwrap_or_else(|| Secret::random::<12>("")),
                display_name: owner.or(Some(name)),
                timezone: timezone.or_else(|| Some(system_zone_name())),
                signup_code,
            },
        }
    }
}
