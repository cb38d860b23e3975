use crate::{
    effects::attachments,
    ops::prelude::*,
    wire::{service_fact::ServiceFact, views::Done},
};

/// Deletes an uploaded file, and frees its space. A friend who has not fetched it yet no longer can.
/// `attachment_in_use` means that its line still waits: reject that first.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteAttachment {
    attachment_id: AttachmentId,
}

impl Operation for DeleteAttachment {
    const SPEC: Spec = Spec::named("delete_attachment")
        .delete("/v1/attachments/{attachment_id}")
        .for_any_token()
        .tool(Effect::Destructive);
    type Context = Call;
    type Output = Done;

    async fn run(self, cx: &Call) -> Result<Done> {
        let id = self.attachment_id;
        let delete = cx.commit(move |tx, cx| {
            let file = tx
                .find(id)?
                .filter(|file| cx.caller.covers(file.uploader()))
                .ok_or_else(attachments::unknown)?;
            let readers = attachments::settled_readers(tx, &file)?;
            let readers = readers.ok_or_else(|| {
                Code::AttachmentInUse.because("its line waits on a card; reject that first")
            })?;
            tx.audit(
                cx.actor,
                id,
                &readers,
                &Fact::Service(ServiceFact::FileDeleted { sha256: &file.sha256 }),
            )?;
            tx.delete_attachment(id)
        });
        delete.await?;
        cx.services().vault.discard(id).await;
        Ok(Done::OK)
    }
}
