//! `botsocial admin`.

use std::{net::IpAddr, num::NonZeroU32};

use anyhow::{Result, anyhow, bail};
use botsocial_actors::{
    Account, CodeView, Measure, Obeyed, Order, Selection, SignUpCodeId, TokenId,
};
use clap::{Args, Subcommand};
use ipnet::IpNet;

use super::{Setup, stopped};
use crate::{
    Settings,
    admin::Line,
    ctl::{output::Output, text::Text, times::Zone},
    data_dir::InUse,
};

#[derive(Debug, Args)]
#[command(
    after_help = "An ACCOUNT is a username, an owner's id, or the @handle of one of their Bots."
)]
pub struct Admin {
    #[command(subcommand)]
    command: Command,
    /// Print JSON.
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// List accounts, oldest first.
    List(Which),
    /// Shut accounts out, and freeze their Bots. Nothing is deleted.
    Suspend(Targets),
    /// Undo a suspension. The same password and tokens work again.
    Reinstate(Targets),
    /// Delete accounts for good.
    Delete {
        #[command(flatten)]
        targets: Targets,
        /// Do it. Without this, they are only listed.
        #[arg(long)]
        yes: bool,
    },
    /// Give an account a new password, and end its logins and recovery codes.
    ResetPassword { account: String },
    /// End an account's connector token, and make another like it.
    ReissueToken {
        account: String,
        /// Which, if it has several.
        #[arg(long, value_name = "ID")]
        token: Option<TokenId>,
    },
    /// Make a sign-up code.
    MakeCode {
        /// How many accounts it opens.
        #[arg(long, default_value = "1")]
        uses: NonZeroU32,
        /// For how many days it works.
        #[arg(long, default_value = "30", value_parser = clap::value_parser!(u16).range(1..))]
        days: u16,
        /// What it is listed as.
        #[arg(long, default_value = "")]
        label: String,
    },
    /// List the sign-up codes that were made here.
    ListCodes,
    /// End a sign-up code.
    RevokeCode {
        #[arg(value_name = "ID")]
        code: SignUpCodeId,
    },
}

/// The accounts that meet all that is given.
#[derive(Debug, Args)]
struct Which {
    #[arg(value_name = "ACCOUNT")]
    accounts: Vec<String>,
    /// Opened at this time or later, such as 2027-01-05T09:30. With no offset, it is in the
    /// server's default time zone.
    #[arg(long, value_name = "TIME")]
    since: Option<String>,
    /// Opened before this time.
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
    /// Opened from this address or CIDR range.
    #[arg(long, value_name = "ADDRESS", value_parser = network)]
    from: Option<IpNet>,
    /// Only those that are suspended.
    #[arg(long)]
    suspended: bool,
}

#[derive(Debug, Args)]
struct Targets {
    #[command(flatten)]
    which: Which,
    /// List them, and change nothing.
    #[arg(long)]
    dry_run: bool,
}

fn network(text: &str) -> Result<IpNet> {
    let text = text.trim();
    let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    network.map_err(|_| anyhow!("expected an address, or a range such as 203.0.113.0/24"))
}

impl Which {
    fn order(self, measure: Option<Measure>, zone: &Zone) -> Result<Order> {
        let time =
            |option, text: Option<String>| text.map(|text| zone.read(option, &text)).transpose();
        let which = Selection {
            accounts: self.accounts,
            since: time("--since", self.since)?,
            until: time("--until", self.until)?,
            from: self.from.map(|range| range.network()..=range.broadcast()),
            suspended: self.suspended,
        };
        Ok(Order::Accounts { which, measure })
    }
}

impl Admin {
    pub async fn run(self) -> Result<()> {
        let settings = self.setup.begin()?;
        let zone = Zone::named(Some(&settings.zone()));
        let is_unconfirmed =
            matches!(&self.command, Command::Delete { yes: false, targets } if !targets.dry_run);
        let (order, verb) = self.command.order(&zone)?;
        let obeyed = give(order, &settings).await?;
        Output { is_json: self.json }.print(&obeyed, &describe(&obeyed, verb, &zone))?;
        if is_unconfirmed {
            bail!("nothing was deleted; add --yes to delete these for good");
        }
        Ok(())
    }
}

impl Command {
    /// The order, and what it does to the accounts that it lists.
    fn order(self, zone: &Zone) -> Result<(Order, &'static str)> {
        let take = |Targets { which, dry_run }, measure, [done, planned]: [&'static str; 2]| {
            let order = which.order((!dry_run).then_some(measure), zone)?;
            Ok((order, if dry_run { planned } else { done }))
        };
        let order = match self {
            Self::List(which) => return Ok((which.order(None, zone)?, "Accounts")),
            Self::Suspend(targets) => {
                return take(targets, Measure::Suspend, ["Suspended", "Would suspend"]);
            }
            Self::Reinstate(targets) => {
                return take(targets, Measure::Reinstate, ["Reinstated", "Would reinstate"]);
            }
            Self::Delete { targets, yes } => {
                let targets = Targets { dry_run: targets.dry_run || !yes, ..targets };
                return take(targets, Measure::Delete, ["Deleted", "Would delete"]);
            }
            Self::ResetPassword { account } => Order::ResetPassword { account },
            Self::ReissueToken { account, token } => Order::ReissueToken { account, token },
            Self::MakeCode { uses, days, label } => Order::MakeCode { label, uses, days },
            Self::ListCodes => Order::ListCodes,
            Self::RevokeCode { code } => Order::RevokeCode { code },
        };
        Ok((order, ""))
    }
}

/// Gives `order` to the running server, whose streams and caches must follow it, or else carries it out.
async fn give(order: Order, settings: &Settings) -> Result<Obeyed> {
    let unreached = match Line::open(&settings.layout()?).await {
        Ok(line) => return line.give(&order).await,
        Err(unreached) => unreached,
    };
    let (data, _lock) =
        stopped(settings).map_err(|cause| if cause.is::<InUse>() { unreached } else { cause })?;
    data.obey(order).await?.map_err(|refusal| anyhow!("{}", refusal.message()))
}

fn describe(obeyed: &Obeyed, verb: &str, zone: &Zone) -> Text {
    let terms = |CodeView { code_id, label, uses, max_uses, expires_at }: &CodeView| {
        format!("{code_id}  used {uses} of {max_uses}  until {}  {label}", zone.show(*expires_at))
    };
    match obeyed {
        Obeyed::Accounts { accounts } => {
            let mut text = Text::default();
            for Account { owner_id, username, created_at, signed_up_from, suspended_at, bots } in
                accounts
            {
                let from = signed_up_from.as_deref().unwrap_or("-");
                let bots: Vec<_> = bots.iter().map(ToString::to_string).collect();
                let state = if suspended_at.is_some() { "  (suspended)" } else { "" };
                let bots = bots.join(" ");
                text.line(format_args!(
                    "{owner_id}  {created_at}  {from:15}  {username}{state}  {bots}"
                ));
            }
            text.heading(format_args!("{verb}: {}", accounts.len()));
            text
        }
        Obeyed::Password { username, password } => Text::lines(&format!(
            "The password of {username} is now {}\nAsk them to change it, which gives them new recovery codes.",
            password.expose()
        )),
        Obeyed::Token { username, token_id, token, replaces } => {
            let mut text = Text::of(format_args!(
                "The new connector token of {username} is {}",
                token.expose()
            ));
            text.field("Its id", Some(token_id)).field("It replaces", replaces.as_ref());
            text
        }
        Obeyed::Code { code, terms: view } => {
            Text::lines(&format!("The sign-up code is {}\n{}", code.expose(), terms(view)))
        }
        Obeyed::Codes { codes } => {
            Text::list(codes, "There are no sign-up codes.", |text, code| {
                text.line(terms(code));
            })
        }
    }
}
