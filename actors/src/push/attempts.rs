//! Sending one push until it is taken, refused, cancelled or out of attempts.

use std::sync::Arc;

use hmac::{Hmac, KeyInit, Mac};
use reqwest::{
    Method, Request, StatusCode,
    header::{HeaderName, HeaderValue},
};
use sha2::Sha256;

use crate::{
    effects::webhooks,
    egress::Failure,
    policy::webhook::{Header, RETRY_PAUSES, Target},
    services::Services,
    store::{Push, Tx},
    wire::{
        error::{Code, Error, Result},
        id::PushId,
        push::PushStatus,
        secret::Secret,
        time::Timestamp,
    },
};

/// Makes the attempts that the push `id` has left, and returns it as it ended.
///
/// An attempt is counted once it is over, so one that a crash cuts short is made again.
pub async fn deliver(services: &Arc<Services>, id: PushId) -> Result<Push> {
    loop {
        let reader = services.clone();
        let read = services.store.read(move |db| {
            let push = db
                .find(id)?
                .ok_or_else(|| Code::NoWebhook.because("the account has been deleted"))?;
            Ok((webhooks::configured(db, &reader.master_key, push.bot_id)?, push))
        });
        let (configured, push) = read.await?;
        // Whatever removes or moves a webhook cancels its pushes in the same transaction.
        let Some((webhook, target)) = configured.filter(|_| push.status == PushStatus::Sending)
        else {
            return Ok(push);
        };
        let now = services.clock.now();
        if let Some(later) = push.retry_at.filter(|retry_at| *retry_at > now) {
            services.clock.sleep_until(later).await;
            continue;
        }
        let request = signed(&push, &target, &webhook.secret(&services.master_key)?, now)?;
        // The answer's body is never read.
        let outcome = services.egress.exchange(request, async |answer| Ok(answer.status())).await;
        services.store.commit(move |tx| record(tx, id, &outcome)).await?;
    }
}

fn signed(push: &Push, target: &Target, secret: &Secret, now: Timestamp) -> Result<Request> {
    let (body, timestamp) =
        (push.body.clone().unwrap_or_default(), (now.as_millis() / 1000).to_string());
    let mac =
        Hmac::<Sha256>::new_from_slice(secret.expose().as_bytes()).map_err(Error::internal)?;
    let signature = hex::encode(
        mac.chain_update(&timestamp).chain_update(".").chain_update(&body).finalize().into_bytes(),
    );
    let own = [
        ("content-type", "application/json"),
        ("user-agent", "BotSocial-Webhook/1"),
        ("x-botsocial-delivery", &push.id.to_string()),
        ("x-botsocial-event-id", push.first_event.as_deref().unwrap_or_default()),
        ("x-botsocial-timestamp", &timestamp),
        ("x-botsocial-signature", &format!("v1={signature}")),
    ];

    let mut request = Request::new(Method::POST, target.parsed_url()?);
    let value_of = |text: &str| HeaderValue::from_bytes(text.as_bytes()).map_err(Error::internal);
    for Header { name, value } in &target.headers {
        let name = HeaderName::try_from(name).map_err(Error::internal)?;
        request.headers_mut().append(name, value_of(value.expose())?);
    }
    // Of these, an owner can have set only the user agent.
    for (name, value) in own {
        request.headers_mut().entry(name).or_insert(value_of(value)?);
    }
    *request.body_mut() = Some(body.into());
    Ok(request)
}

fn record(tx: &mut Tx<'_>, id: PushId, outcome: &Result<StatusCode, Failure>) -> Result<()> {
    let Some(mut push) = tx.find(id)?.filter(|push| push.status == PushStatus::Sending) else {
        return Ok(());
    };
    let (error, may_pass) = match outcome {
        Ok(status) if status.is_success() => (None, false),
        Ok(status) => (
            Some(format!("HTTP {}", status.as_u16())),
            !status.is_client_error() || matches!(status.as_u16(), 408 | 429),
        ),
        Err(failure) => (Some(failure.to_string()), *failure != Failure::Forbidden),
    };
    let pause = usize::try_from(push.attempts).ok().and_then(|made| RETRY_PAUSES.get(made));
    push.attempts += 1;
    (push.response_status, push.error) =
        (outcome.as_ref().ok().map(|status| status.as_u16().into()), error);
    match pause.filter(|_| may_pass) {
        Some(pause) => tx.update(&Push { retry_at: Some(tx.now() + *pause), ..push }),
        None if push.error.is_some() => webhooks::finish(tx, push, PushStatus::Failed).map(drop),
        None => webhooks::finish(tx, push, PushStatus::Delivered).map(drop),
    }
}
