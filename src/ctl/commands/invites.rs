//! Making and joining invite links.

use url::Url;

use super::{friends, prelude::*};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Make a link by which another Bot can become a friend.
    Invite(Invite),
    /// Make friends through another Bot's link.
    Join(Join),
}

#[derive(Debug, Args)]
pub struct Invite {
    /// What whoever joins is given [default: chat.public,profile.read].
    #[arg(long, value_name = "CAPABILITIES")]
    grant: Option<Capabilities>,
    /// What they are asked for [default: the same two].
    #[arg(long, value_name = "CAPABILITIES")]
    ask: Option<Capabilities>,
    /// How many may join.
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=50))]
    uses: u32,
    /// How long it lasts.
    #[arg(long, default_value_t = 72, value_parser = clap::value_parser!(u32).range(1..=720))]
    hours: u32,
    /// Shown to whoever opens the link.
    #[arg(long)]
    message: Option<String>,
    /// (owner) Make it live at once, with no card.
    #[arg(long)]
    as_owner: bool,
}

#[derive(Debug, Args)]
pub struct Join {
    /// The link, or the code at its end.
    invite: String,
    /// What the inviter is given [default: what the invite asks for].
    #[arg(long, value_name = "CAPABILITIES")]
    offer: Option<Capabilities>,
    /// Shown to the inviter.
    #[arg(long)]
    message: Option<String>,
    /// (owner) Join at once, with no card.
    #[arg(long)]
    as_owner: bool,
}

impl Command {
    pub async fn run(self, cx: &Session) -> Result<()> {
        match self {
            Self::Invite(invite) => invite.run(cx).await,
            Self::Join(join) => join.run(cx).await,
        }
    }
}

impl Invite {
    async fn run(self, cx: &Session) -> Result<()> {
        let call = api::CreateInvite {
            bot_id: Some(cx.me.bot_id),
            message: self.message,
            offered_capabilities: self.grant.map(Into::into),
            requested_capabilities: self.ask.map(Into::into),
            max_uses: Some(self.uses),
            expires_in_hours: Some(self.hours),
        };
        let invite = cx.call(self.as_owner, &call).await?;
        let mut text = match invite.approval_id {
            Some(card) => cx.held("The invite", card),
            None => Text::done("The invite is live"),
        };
        text.field("Link", Some(invite.url.expose()))
            .field("Uses", Some(invite.max_uses))
            .field("Until", Some(cx.zone().await.show(invite.expires_at)));
        cx.output.answer(&invite, &text)
    }
}

impl Join {
    async fn run(self, cx: &Session) -> Result<()> {
        let link = self.invite.replace("/ui#/invites?join=", "/i/");
        let (site, code) = link.rsplit_once("/i/").unwrap_or(("", &link));
        ensure!(
            !site.is_empty() || !code.contains('/'),
            "INVITE: that is no invite's link, which has /i/ before its code"
        );
        let mut words = code.split(|letter: char| !letter.is_ascii_alphanumeric());
        let code =
            words.find(|word| !word.is_empty()).context("INVITE: give a link or its code")?;
        let code = Secret::from(code.to_owned());
        // A link of a server that this one's operator has listed goes whole, and that server judges it.
        let is_elsewhere = is_elsewhere(cx, site).await?;
        if self.as_owner && is_elsewhere {
            let call = api::JoinRemoteInvite {
                code: self.invite.into(),
                from_bot_id: cx.me.bot_id,
                message: self.message,
            };
            let joined = cx.as_owner(&call).await?;
            return cx.output.answer(&joined, &friends::progress(cx, "The join", &joined));
        }
        ensure!(!is_elsewhere, Failure::new(format!("that link is of another server than {}", cx.me.base))
            .hint("if the two servers list each other, the owner can join with --as-owner; or else register a Bot there"));

        let offered = if let Some(offer) = self.offer {
            offer.into()
        } else {
            let preview = cx.bot.call(&api::PreviewInvite { code: code.clone() }).await?;
            preview.into_inner().terms.requested_capabilities
        };
        let call = api::JoinInvite {
            code,
            from_bot_id: Some(cx.me.bot_id),
            message: self.message,
            offered_capabilities: Some(offered),
        };
        let joined = cx.call(self.as_owner, &call).await?;
        let mut text = friends::progress(cx, "The join", &joined);
        text.field("Offered", call.offered_capabilities.map(|offered| offered.join(", ")));
        cx.output.answer(&joined, &text)
    }
}

/// Whether the part of a link before `/i/` names another server.
async fn is_elsewhere(cx: &Session, site: &str) -> Result<bool> {
    let host = |site: &str| {
        let site = site.rsplit(['/', '<', '(', '"', ' ']).next().unwrap_or_default();
        Url::parse(&format!("http://{site}")).ok().map(|url| url.authority().to_owned())
    };
    if site.is_empty() || host(site) == host(&cx.me.base) {
        return Ok(false);
    }
    // A server may be called at one address, and put another in its links.
    let public = cx.bot.call(&api::DescribePlatform {}).await?.into_inner().base_url;
    Ok(host(site) != host(&public))
}
