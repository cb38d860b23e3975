//! The Bot's own credentials, and its owner's login.

use std::io::{self, IsTerminal};

use super::prelude::*;
use crate::{
    client::Code,
    ctl::{
        home::{Draft, OwnerLogin},
        stdio,
    },
};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Show which Bot this is.
    Whoami,
    /// Sign the owner in on this machine. It asks for their password, or reads it from stdin.
    Login,
    /// End the owner's login on this machine.
    Logout,
    /// (owner) Emergency stop: freeze this Bot, end its token and cancel its cards.
    Stop,
    /// (owner) Let this Bot go on after a stop, with a new token.
    Resume,
    /// Store a new token that the owner made for this Bot. It asks for it, or reads it from stdin.
    Token,
    /// Write the key to a file, and print the configuration that runs `botctl mcp`.
    McpConfig,
}

impl Command {
    pub async fn run(self, cx: &Session) -> Result<()> {
        let bot_id = cx.me.bot_id;
        match self {
            Self::Whoami => whoami(cx),
            Self::Login => log_in(cx).await,
            Self::Logout => log_out(cx).await,
            Self::Stop => cx.owner_does(&api::EmergencyStop { bot_id }, "Stopped").await,
            Self::Resume => resume(cx).await,
            Self::Token => take_token(cx).await,
            Self::McpConfig => mcp_config(cx),
        }
    }
}

fn done(cx: &Session, what: &str) -> Result<()> {
    cx.output.print(&json!({ "ok": true }), &Text::done(what))
}

/// A secret, which as an argument would show in the list of processes and the shell's history.
pub fn ask(what: &str) -> Result<String> {
    let answer = if io::stdin().is_terminal() {
        rpassword::prompt_password(format!("{what}: "))?
    } else {
        io::stdin().lines().next().transpose()?.unwrap_or_default()
    };
    let answer = answer.trim_start_matches('\u{feff}').to_owned();
    ensure!(!answer.is_empty(), "{what}: none was given on stdin");
    Ok(answer)
}

fn whoami(Session { me, name, output, .. }: &Session) -> Result<()> {
    let json = json!({
        "name": name, "base": me.base, "owner_id": me.owner_id, "owner_username": me.username,
        "bot_id": me.bot_id, "handle": me.handle, "kid": me.kid, "cursor": me.cursor,
    });
    let mut text = Text::of(format_args!("{} ({})", me.handle, me.bot_id));
    text.field("Name", Some(name))
        .field("Server", Some(&me.base))
        .field("Owner", Some(&me.username));
    output.print(&json, &text)
}

async fn log_in(cx: &Session) -> Result<()> {
    let (file, base, username) =
        (cx.home.draft_login(&cx.name)?, cx.me.base.clone(), cx.me.username.clone());
    let password = ask(&format!("Password of {username} at {base}"))?.into();
    let api::Login { owner_id, owner_token } =
        cx.bot.call(&api::LogIn { username, password }).await?.into_inner();
    cx.if_owner(&api::LogOut {}).await?;
    file.save_json(&OwnerLogin { base, owner_id, owner_token })?;
    done(cx, "Signed in. Whatever runs as this user can decide in your name until `botctl logout`")
}

async fn log_out(cx: &Session) -> Result<()> {
    let ended = cx.if_owner(&api::LogOut {}).await;
    cx.home.forget_login(&cx.name)?;
    ended.context(
        "the login is gone from this machine, but the server was not told; end it in the console",
    )?;
    done(cx, "Signed out")
}

async fn resume(cx: &Session) -> Result<()> {
    let answer = cx.as_owner(&api::ResumeBot { bot_id: cx.me.bot_id }).await?;
    cx.home.update(&cx.name, |me| me.bot_token = answer.into_inner().bot_token)?;
    done(cx, "Resumed")
}

async fn take_token(cx: &Session) -> Result<()> {
    let token = Secret::from(ask("The new token")?.trim().to_owned());
    let holder = match cx.bot.with_token(token.clone()).call(&api::WhichBot {}).await {
        Err(error) if error.is(Code::Unauthorized) => None,
        outcome => outcome?.bot_id,
    };
    ensure!(holder == Some(cx.me.bot_id), "that is not a live token of {}", cx.me.handle);
    cx.home.update(&cx.name, |me| me.bot_token = token)?;
    done(cx, "Stored")
}

fn mcp_config(Session { home, name, me, output, .. }: &Session) -> Result<()> {
    let key_file = home.folder().join(format!("{name}.pem"));
    Draft::of(key_file.clone())?.save(me.private_key_pem.expose())?;
    let values =
        [json!(me.base), json!(me.bot_id), json!(me.bot_token), json!(me.kid), json!(key_file)];
    let env: Fields = stdio::VARIABLES.map(str::to_owned).into_iter().zip(values).collect();
    let server = json!({ "command": std::env::current_exe()?, "args": ["mcp"], "cwd": home.folder(), "env": env });
    let config = json!({ "mcpServers": { format!("bot-social-{name}"): server } });
    output.print(&config, &Text::lines(&format!("{config:#}")))
}
