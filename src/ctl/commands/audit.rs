//! `botctl audit`.

use super::prelude::*;

#[derive(Debug, Args)]
pub struct Audit {
    /// Only the records that mention this id.
    subject: Option<String>,
    /// How many: at most 500.
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    #[command(flatten)]
    page: Earlier,
}

impl Audit {
    pub async fn run(self, cx: &Session) -> Result<()> {
        let Self { subject, limit, page: Earlier { before } } = self;
        let is_id = |subject: &String| subject.contains('_');
        ensure!(
            subject.as_ref().is_none_or(is_id),
            "SUBJECT: expected the name of a Bot here, or an id such as cnv_…"
        );
        let page = cx.as_owner(&api::ReadAudit { subject, limit: Some(limit), before }).await?;
        let zone = cx.zone().await;
        let mut text = Text::list(&page.events, "There are no such records.", |text, record| {
            let api::AuditRecord { seq, ts, actor, action, subject } = record;
            let (when, subject) = (zone.show(*ts), subject.as_deref().unwrap_or("-"));
            text.line(format_args!("{seq}  {when}  {action}  {subject}  by {actor}"));
        });
        text.older(page.next_before);
        if page.chain.ok {
            let whole =
                Text::done(format_args!("The chain of {} records is whole", page.chain.count));
            return cx.output.answer(&page, text.append(whole));
        }
        if !cx.output.is_json {
            cx.output.answer(&page, &text)?;
        }
        let place = page.chain.broken_at.map_or_default(|seq| format!(" at record {seq}"));
        bail!(
            Failure::new(format!("the audit chain is broken{place}"))
                .hint("the log was changed after it was written; tell the server's operator")
                .detail(page.fenced()?)
        )
    }
}
