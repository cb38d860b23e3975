//! Finding a time, booking it, and the owner's calendar.

use super::prelude::*;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Show when the owner is busy, and suggest times. It takes a chat about a meeting.
    Freebusy(FreeBusy),
    /// Ask the owner to book a meeting with the friend in a chat.
    Book {
        #[arg(value_parser = values::chat)]
        cnv_id: ConversationId,
        #[command(flatten)]
        span: Span,
        #[arg(long)]
        title: Option<String>,
        /// Why, for the owner.
        #[arg(long)]
        note: Option<String>,
    },
    /// Ask the owner to accept a friend's invitation to a meeting.
    AcceptInvite {
        #[arg(value_parser = values::chat)]
        cnv_id: ConversationId,
        #[arg(value_parser = values::booking)]
        booking_id: BookingId,
        /// Why, for the owner.
        #[arg(long)]
        note: Option<String>,
    },
    /// (owner) List the calendar.
    Calendar,
    /// (owner) Mark a time as busy.
    CalendarAdd {
        #[command(flatten)]
        span: Span,
        #[arg(long)]
        title: Option<String>,
        #[arg(long)]
        location: Option<String>,
    },
}

#[derive(Debug, Args)]
pub struct FreeBusy {
    #[arg(value_parser = values::chat)]
    cnv_id: ConversationId,
    /// Also when the friend is busy.
    #[arg(long)]
    peer: bool,
    /// From when [default: the chat's window].
    #[arg(long, value_name = "TIME", requires = "end")]
    start: Option<String>,
    /// Until when.
    #[arg(long, value_name = "TIME", requires = "start")]
    end: Option<String>,
}

impl Command {
    pub async fn run(self, cx: &Session) -> Result<()> {
        let zone = cx.zone().await;
        let draft = async |what, action, justification| {
            let held = cx.bot.call(&api::DraftAction { justification, ..action }).await?;
            cx.output.answer(&held, &cx.held(what, held.approval_id))
        };
        match self {
            Self::Freebusy(query) => query.run(cx, &zone).await,
            Self::Book { cnv_id, span, title, note } => {
                let action = api::DraftAction::book(cnv_id, span.read(&zone)?, title.as_deref());
                draft("The booking", action, note).await
            }
            Self::AcceptInvite { cnv_id, booking_id, note } => {
                draft("The acceptance", api::DraftAction::accept_invite(cnv_id, booking_id), note)
                    .await
            }
            Self::Calendar => list(cx, &zone).await,
            Self::CalendarAdd { span, title, location } => {
                let slot = span.read(&zone)?;
                let what = format!("Busy from {}", zone.show_span(slot));
                cx.owner_does(&api::AddEntry { slot, title, location }, &what).await
            }
        }
    }
}

impl FreeBusy {
    async fn run(self, cx: &Session, zone: &Zone) -> Result<()> {
        let conversation_id = self.cnv_id;
        let window = Span::of(self.start, self.end).map(|span| span.read(zone)).transpose()?;
        let mut subjects = vec![("self".to_owned(), "The owner".to_owned())];
        if self.peer {
            let transcript = cx.bot.call(&api::GetConversation::last_line(conversation_id)).await?;
            let peer = transcript.chat.other(cx.me.bot_id);
            subjects.push((peer.bot_id.to_string(), format!("The owner of {}", peer.handle)));
        }
        let ids = subjects.iter().map(|(id, _)| id.clone()).collect();
        let answer =
            cx.bot.call(&api::QueryFreeBusy { conversation_id, subjects: ids, window }).await?;

        let mut text = Text::default();
        for (who, result) in
            subjects.iter().filter_map(|(id, who)| Some((who, answer.results.get(id)?)))
        {
            text.heading(format_args!("{who} is busy"))
                .append(Text::list(&result.busy, "  At no time that is known.", |text, busy| {
                    text.line(format_args!("  {}", zone.show_span(*busy)));
                }))
                .field("Known only for", result.window.map(|window| zone.show_span(window)));
        }
        let if_none = "  None. Try other days, with --start and --end.";
        let free = Text::list(&answer.common_free_suggestions, if_none, |text, &slot| {
            let api::Interval { start, end } = slot;
            text.line(format_args!("  {}  --start {start} --end {end}", zone.show(start)));
        });
        cx.output.answer(&answer, text.heading("Suggested times").append(free))
    }
}

async fn list(cx: &Session, zone: &Zone) -> Result<()> {
    let answer = cx.as_owner(&api::ListEntries::default()).await?;
    let text = Text::list(&answer.entries, "The calendar is empty.", |text, entry| {
        let with = entry.with.as_ref().map(|peer| &peer.handle);
        text.heading(format_args!("{}  {}", zone.show_span(entry.slot), entry.status))
            .field("Title", entry.title.as_ref())
            .field("Place", entry.location.as_ref())
            .field("With", with)
            .untrusted(with, &entry.untrusted_content);
    });
    cx.output.answer(&answer, &text)
}
