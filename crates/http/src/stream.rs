//! The event log as server-sent events.
//!
//! One task reads the log and fans it out. A listener who reconnects, or falls behind, is served
//! from the log itself until they have caught up, so nobody misses an event or sees one twice.

use std::{convert::Infallible, sync::Arc, time::Duration};

use agentguilds_store::{
    Db,
    events::{self, Logged},
    now_millis,
};
use axum::{
    Extension,
    body::{Body, Bytes},
    extract::State,
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use futures::{StreamExt, stream};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, broadcast};
use tokio_util::sync::CancellationToken;
use utoipa::IntoParams;

use crate::{
    ApiError,
    endless::Endless,
    extract::Query,
    outflow::holding,
    wire::{Id, iso},
};

pub const MAX_STREAMS: usize = 6000;
const KEEPALIVE: Duration = Duration::from_secs(30);
/// A page ends at this many events, or once it passes this size: an event can hold a whole task.
const PAGE: u64 = 32;
const PAGE_BYTES: usize = 128 << 10;
/// Listeners who are behind share no pages, so they take turns. This many of their pages may be unsent.
const REPLAYS: usize = 32;

/// Consecutive events, already framed.
#[derive(Clone)]
struct Chunk {
    after: i64,
    last: i64,
    frames: Bytes,
}

#[derive(Clone)]
pub struct EventStream {
    db: Db,
    chunks: broadcast::Sender<Chunk>,
    seats: Arc<Semaphore>,
    replays: Arc<Semaphore>,
    stopping: CancellationToken,
}

impl EventStream {
    /// Returns the handle and the task that feeds it. Streams end when `stopping` is cancelled.
    pub fn open(db: Db, stopping: CancellationToken) -> (Self, impl Future<Output = ()>) {
        let [seats, replays] = [MAX_STREAMS, REPLAYS].map(|count| Arc::new(Semaphore::new(count)));
        let stream = Self { db, chunks: broadcast::channel(64).0, seats, replays, stopping };
        (stream.clone(), stream.feed())
    }

    async fn feed(self) {
        let mut appended = self.db.appended();
        let mut last = None;
        loop {
            appended.mark_unchanged();
            match self.forward(last).await {
                Ok(forwarded) => last = Some(forwarded),
                Err(error) => tracing::warn!(%error, "could not read the event log"),
            }
            // The timer catches what other servers append.
            let pause = Duration::from_millis(if self.chunks.receiver_count() > 0 { 100 } else { 500 });
            tokio::select! {
                Ok(()) = appended.changed() => {}
                () = tokio::time::sleep(pause) => {}
            }
        }
    }

    async fn forward(&self, last: Option<i64>) -> agentguilds_store::Result<i64> {
        let end = events::last_id(&self.db).await?;
        let Some(mut last) = last.filter(|_| self.chunks.receiver_count() > 0) else { return Ok(end) };
        while last < end {
            let Some(chunk) = self.read(last).await? else { return Ok(end) };
            last = chunk.last;
            // The last listener may just have left.
            self.chunks.send(chunk).ok();
        }
        Ok(last)
    }

    async fn read(&self, after: i64) -> agentguilds_store::Result<Option<Chunk>> {
        let (mut frames, mut last) = (String::new(), None);
        for Logged { id, name, data } in events::after(&self.db, after, PAGE).await? {
            frames += &format!("event: {name}\ndata: {data}\nid: {id}\n\n");
            last = Some(id);
            if frames.len() > PAGE_BYTES {
                break;
            }
        }
        Ok(last.map(|last| Chunk { after, last, frames: frames.into_bytes().into_boxed_slice().into() }))
    }
}

struct Listener {
    stream: EventStream,
    live: broadcast::Receiver<Chunk>,
    last: i64,
    behind: bool,
    _seat: OwnedSemaphorePermit,
}

impl Listener {
    /// The next page of the log, if it has one. The outer `None` ends the stream.
    async fn replay(&self) -> Option<Option<Chunk>> {
        let turn = self.stream.stopping.run_until_cancelled(self.stream.replays.clone().acquire_owned()).await?.ok()?;
        let page = self.stream.read(self.last).await;
        let page = page.inspect_err(|error| tracing::warn!(%error, "closing an event stream")).ok()?;
        Some(page.map(|chunk| Chunk { frames: holding(chunk.frames, turn), ..chunk }))
    }

    async fn next(&mut self) -> Option<Bytes> {
        loop {
            let chunk = if self.behind {
                // Boxed, since thousands of listeners would each keep room for it.
                Box::pin(self.replay()).await?
            } else {
                tokio::select! {
                    () = self.stream.stopping.cancelled() => return None,
                    () = tokio::time::sleep(KEEPALIVE) => return Some(Bytes::from_static(b": keepalive\n\n")),
                    received = self.live.recv() => match received {
                        Ok(chunk) if chunk.last <= self.last => continue,
                        Ok(chunk) if chunk.after == self.last => Some(chunk),
                        _ => {
                            self.behind = true;
                            continue;
                        }
                    },
                }
            };
            match chunk {
                Some(chunk) => {
                    self.last = chunk.last;
                    return Some(chunk.frames);
                }
                None => self.behind = false,
            }
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct Resume {
    /// As the `Last-Event-ID` header, which wins if both are sent.
    #[param(value_type = Option<u64>)]
    last_event_id: Option<Id>,
}

/// Live events
///
/// Server-sent events, replayed from `Last-Event-ID`. The first is `connected`; its `missed` is true
/// if the log no longer reaches back to that id, in which case the client should read its state afresh.
#[utoipa::path(get, path = "/api/events", tag = "Events", params(Resume),
    responses((status = 200, content_type = "text/event-stream", body = String)))]
pub async fn follow_events(
    State(events): State<EventStream>,
    headers: HeaderMap,
    Query(resume): Query<Resume>,
) -> Result<Response, ApiError> {
    let seat = events.seats.clone().try_acquire_owned();
    let seat =
        seat.map_err(|_| ApiError::too_many("too_many_streams", format!("{MAX_STREAMS} streams are already open")))?;
    let asked = match headers.get("last-event-id").filter(|id| !id.is_empty()) {
        Some(id) => Some(
            String::from_utf8_lossy(id.as_bytes())
                .parse()
                .map_err(|cause| ApiError::bad_request(format!("Bad Last-Event-ID: {cause}")))?,
        ),
        None => resume.last_event_id,
    };
    let live = events.chunks.subscribe();
    let end = events::last_id(&events.db).await?;
    let asked = asked.map_or(end, |Id(id)| id.try_into().unwrap_or(i64::MAX));
    let missed = asked > end || asked < end - events::KEPT;

    let hello = json!({ "message": "Connected to the AgentGuilds event stream", "timestamp": iso(now_millis()), "missed": missed });
    let last = asked.min(end);
    // The id lets a client that drops before the first event resume from here.
    let hello = Bytes::from(format!("event: connected\ndata: {hello}\nid: {last}\n\n"));
    let listener = Listener { stream: events, live, last, behind: last < end, _seat: seat };
    let rest = stream::unfold(listener, async |mut listener| Some((listener.next().await?, listener)));
    let body = Body::from_stream(stream::iter([hello]).chain(rest).map(Ok::<_, Infallible>));
    // Without the last header, nginx holds events back until its buffer is full.
    let headers = [
        (header::CONTENT_TYPE, "text/event-stream"),
        (header::CACHE_CONTROL, "no-cache"),
        (header::HeaderName::from_static("x-accel-buffering"), "no"),
    ];
    Ok((headers, Extension(Endless), body).into_response())
}
