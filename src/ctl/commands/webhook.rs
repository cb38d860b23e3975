//! `botctl webhook`.

use std::{
    collections::{BTreeMap, BTreeSet},
    env,
};

use super::prelude::*;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Show where pushes go.
    #[command(visible_alias = "status")]
    Show,
    /// Set where pushes go. The headers given here replace the stored ones.
    Set(Set),
    /// Send one push now.
    Test,
    /// Stop pushes.
    #[command(visible_alias = "off")]
    Clear,
    /// List the latest pushes.
    #[command(visible_alias = "deliveries")]
    Log {
        #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
        limit: u32,
    },
}

#[derive(Debug, Args)]
pub struct Set {
    url: String,
    /// A header to send with each push.
    #[arg(long, value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// A variable that holds a whole header, or a key. A secret then shows in no command line.
    #[arg(long, value_name = "VARIABLE")]
    header_env: Vec<String>,
    /// The header in which a key is sent.
    #[arg(long, value_name = "NAME", default_value = "Authorization")]
    header_name: String,
    /// What comes before a key. It may be empty.
    #[arg(long, default_value = "Bearer")]
    scheme: String,
}

impl Command {
    pub async fn run(self, cx: &Session) -> Result<()> {
        let bot_id = cx.me.bot_id;
        let webhook = match self {
            Self::Show => cx.bot.call(&api::GetWebhook { bot_id }).await?,
            Self::Set(set) => {
                cx.bot
                    .call(&api::SetWebhook { bot_id, headers: Some(set.headers()?), url: set.url })
                    .await?
            }
            Self::Clear => cx.bot.call(&api::ClearWebhook { bot_id }).await?,
            Self::Test => {
                let push = cx.bot.call(&api::TestWebhook { bot_id }).await?;
                ensure!(
                    push.status == "delivered",
                    Failure::new(format!("the test push was not delivered: {}", outcome(&push)))
                        .detail(push.fenced()?)
                );
                return cx.output.answer(
                    &push,
                    &Text::done(format_args!("The test push was {}", outcome(&push))),
                );
            }
            Self::Log { limit } => {
                let log = cx.bot.call(&api::ListPushes { bot_id, limit: Some(limit) }).await?;
                let zone = cx.zone().await;
                let text = Text::list(&log.deliveries, "There has been no push.", |text, push| {
                    let (when, api::Push { kind, event_count, attempts, .. }) =
                        (zone.show(push.created_at), push);
                    text.line(format_args!(
                        "{when}  {kind}  {}  events: {event_count}  tries: {attempts}",
                        outcome(push)
                    ));
                });
                return cx.output.answer(&log, &text);
            }
        };
        let mut text = match &webhook.url {
            Some(url) => Text::of(format_args!("Pushes go to {url}")),
            None => Text::of("Pushes are off. `botctl webhook set <url>` turns them on."),
        };
        for header in &webhook.headers {
            text.field("Header", Some(&header.name));
        }
        cx.output.answer(&webhook, &text)
    }
}

fn outcome(push: &api::Push) -> String {
    let answered = push.response_status.map(|status| format!("HTTP {status}"));
    let cause = push.error.clone().or(answered).map(|cause| format!(" ({cause})"));
    format!("{}{}", push.status, cause.unwrap_or_default())
}

impl Set {
    fn headers(&self) -> Result<BTreeMap<String, Secret>> {
        let mut given = Vec::new();
        for header in &self.header {
            let (name, value) =
                header.split_once(':').context("--header: write it as `Name: value`")?;
            given.push((name.trim().to_owned(), value.trim().to_owned()));
        }
        for variable in &self.header_env {
            let value = env::var(variable).unwrap_or_default();
            ensure!(
                !value.trim().is_empty(),
                "--header-env: that variable is empty or not set. Give its name, without $"
            );
            given.push(self.header_from(value.trim()));
        }
        let mut names = BTreeSet::new();
        for (name, _) in &given {
            ensure!(names.insert(name.to_ascii_lowercase()), "the header {name} is given twice");
        }
        Ok(given.into_iter().map(|(name, value)| (name, value.into())).collect())
    }

    /// A key may hold a colon too, so a whole header has a space after it, or a header's usual name.
    fn header_from(&self, text: &str) -> (String, String) {
        let is_header = |(name, value): &(&str, &str)| {
            let name = name.to_ascii_lowercase();
            !name.contains(' ')
                && (value.starts_with(' ') || name == "authorization" || name.starts_with("x-"))
        };
        if let Some((name, value)) = text.split_once(':').filter(is_header) {
            return (name.to_owned(), value.trim().to_owned());
        }
        let scheme = self.scheme.trim();
        let has_scheme =
            text.split_once(' ').is_some_and(|(first, _)| first.eq_ignore_ascii_case(scheme));
        let value = if has_scheme { text.to_owned() } else { format!("{scheme} {text}") };
        (self.header_name.clone(), value.trim().to_owned())
    }
}
