//! Following `/v1/stream` across broken connections, with no gap and no repeat.

use std::io;

use botsocial_actors::{BotId, PublicKey, Seq, set_words_aside};
use futures_util::StreamExt;
use reqwest::{Body, Method};
use sse_stream::SseStream;
use url::form_urlencoded;

use super::{
    Client, Error, Event, Patience, Result, api::DescribePlatform, error::accepted, retry::Pauses,
};
use crate::rest::CURSOR;

/// Which events to follow.
#[derive(Debug, Clone, Default)]
pub struct Follow {
    /// The cursor of the last event that was handled. By default, only what happens from now on.
    pub since: Option<Seq>,
    /// Only this Bot's events.
    pub bot_id: Option<BotId>,
    /// Only events of these types. All, if it is empty.
    pub types: Vec<String>,
    /// The key that must have countersigned each line. By default the one that the server names.
    pub platform_key: Option<PublicKey>,
}

/// The events of the caller's Bots, as they happen.
pub struct Events {
    client: Client,
    query: String,
    platform_key: PublicKey,
    cursor: Option<Seq>,
    connection: Option<SseStream<Body>>,
    breaks: u64,
}

impl Client {
    /// Opens a stream. Whatever happens after this returns will be in it.
    pub async fn follow(
        &self,
        Follow { since, bot_id, types, platform_key }: Follow,
    ) -> Result<Events> {
        let platform_key = match platform_key {
            Some(key) => key,
            None => self.call(&DescribePlatform {}).await?.platform_key.public_key,
        };
        let query = form_urlencoded::Serializer::new(String::new())
            .append_pair("types", &types.join(","))
            .extend_pairs(bot_id.map(|id| ("bot_id", id.to_string())))
            .finish();
        let mut events = Events {
            client: self.clone(),
            query,
            platform_key,
            cursor: since,
            connection: None,
            breaks: 0,
        };
        let mut pauses = Pauses::new(self.patience);
        while let Err(failure) = events.connection().await {
            if !pauses.outwait(&failure, &self.clock).await {
                return Err(failure);
            }
        }
        Ok(events)
    }
}

impl Events {
    /// Waits for the next event, and connects again for as long as the server is away. Dropping
    /// this future loses nothing.
    ///
    /// After [`Error::Gap`] or [`Error::Forged`] the stream goes on with the next event. A refusal,
    /// such as of a revoked token, will come again.
    pub async fn next(&mut self) -> Result<Event> {
        let mut event: Event = serde_json::from_str(&self.next_unchecked().await?)?;
        if self.client.is_for_model {
            set_words_aside(&mut event.fields);
        }
        event.verify(&self.platform_key).map(|()| event)
    }

    /// The JSON of the next event, with its countersignature not checked.
    pub(crate) async fn next_unchecked(&mut self) -> Result<String> {
        let mut pauses = Pauses::new(Patience { retries: usize::MAX, ..self.client.patience });
        loop {
            match self.read().await {
                Err(failure) if failure.is_passing() => {
                    self.breaks += u64::from(self.connection.take().is_some());
                    if !pauses.outwait(&failure, &self.client.clock).await {
                        return Err(failure);
                    }
                }
                outcome => return outcome,
            }
        }
    }

    /// Where to go on from, as [`Follow::since`], after this program restarts.
    pub fn cursor(&self) -> Option<Seq> {
        self.cursor
    }

    /// How often the connection has broken since this was last asked.
    pub(crate) fn take_breaks(&mut self) -> u64 {
        std::mem::take(&mut self.breaks)
    }

    async fn read(&mut self) -> Result<String> {
        loop {
            let ended = || Error::lost(io::Error::from(io::ErrorKind::UnexpectedEof));
            let frame = self.connection().await?.next().await.ok_or_else(ended)?;
            let frame = frame.map_err(|cause| Error::Lost(cause.to_string().into()))?;
            if frame.event.as_deref() == Some("gap") {
                return Err(Error::Gap);
            }
            if let Some((id, data)) = frame.id.zip(frame.data) {
                self.cursor = Some(serde_json::from_str(&id)?);
                return Ok(data);
            }
        }
    }

    async fn connection(&mut self) -> Result<&mut SseStream<Body>> {
        let connection = if let Some(open) = self.connection.take() {
            open
        } else {
            let mut request =
                self.client.request(Method::GET, &format!("/v1/stream?{}", self.query));
            if let Some(cursor) = self.cursor {
                request = request.header("last-event-id", cursor);
            }
            let response = accepted(request.send().await?).await?;
            let start = response.headers().get(CURSOR).ok_or(Error::Foreign(response.status()))?;
            self.cursor = Some(serde_json::from_slice(start.as_bytes())?);
            SseStream::new(Body::from(response))
        };
        Ok(self.connection.insert(connection))
    }
}
