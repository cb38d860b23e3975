//! Reading Server-Sent Events.

use std::time::Duration;

use reqwest::{RequestBuilder, Response};
use serde_json::Value;

/// Ends a test whose event never comes.
const GIVE_UP: Duration = Duration::from_mins(1);

pub struct Stream {
    response: Response,
    unread: Vec<u8>,
}

impl Stream {
    pub async fn open(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        assert_eq!(response.status(), 200);
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Self { response, unread: Vec::new() }
    }

    /// The next block of lines, or `None` if the stream has ended.
    pub async fn frame(&mut self) -> Option<String> {
        loop {
            if let Some(end) = self.unread.windows(2).position(|pair| pair == b"\n\n") {
                let frame: Vec<_> = self.unread.drain(..end + 2).take(end).collect();
                return Some(String::from_utf8(frame).unwrap());
            }
            let chunk =
                tokio::time::timeout(GIVE_UP, self.response.chunk()).await.expect("nothing came");
            self.unread.extend(chunk.unwrap()?);
        }
    }

    /// The data of the next event, whose `id` and `event` must agree with it.
    pub async fn event(&mut self) -> Value {
        let mut frame = ":".to_owned();
        while frame.starts_with(':') {
            frame = self.frame().await.expect("the stream ended");
        }
        let (head, data) = frame.split_once("\ndata: ").unwrap();
        let data: Value = serde_json::from_str(data).unwrap();
        assert_eq!(
            head,
            format!("id: {}\nevent: {}", data["cursor"], super::Json::str(&data["event_type"]))
        );
        data
    }
}
