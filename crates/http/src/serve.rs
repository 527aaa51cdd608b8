//! Accepts connections, within limits on their number and on how long a silent one is kept.

use std::{
    collections::HashMap,
    io::{self, Write},
    net::{IpAddr, SocketAddr},
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::{Router, extract::ConnectInfo, http::Request, response::Response};
use futures::{FutureExt, TryFutureExt};
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tower::ServiceExt;

use crate::{
    client,
    endless::{self, Handover},
    pace::Pace,
    stream::MAX_STREAMS,
};

/// Streams cannot take them all.
const MAX_CONNECTIONS: usize = MAX_STREAMS + 2000;
const MAX_CONNECTIONS_OF_ONE: usize = 2000;
/// Connections that wait to be accepted. With the usual 128, most of a crowd that reconnects at once waits a second more.
const BACKLOG: i32 = 4096;
/// After so many, the rest stay in that queue until the requests that are waiting have been let in.
const ACCEPTED_IN_A_ROW: usize = 64;
const MAX_HEAD_BYTES: usize = 32 << 10;
/// For a request's head, and so for an idle connection. Load balancers usually keep one for 60 s.
const IDLE: Duration = Duration::from_secs(75);
/// For a client that does not read its answer.
#[cfg(target_os = "linux")]
const UNREAD: Duration = Duration::from_secs(30);
/// Left to itself, the kernel holds megabytes for each such client, and a container is charged for them. Bytes in
/// flight do not count, so this slows nobody who reads.
#[cfg(target_os = "linux")]
const UNSENT_BYTES: u32 = 16 << 10;

#[derive(Default)]
struct Census {
    all: usize,
    each: HashMap<IpAddr, usize>,
}

/// One connection's place in the census.
struct Seat(Arc<Mutex<Census>>, IpAddr);

impl Seat {
    fn take(shared: &Arc<Mutex<Census>>, client: IpAddr, most_of_one: usize) -> Option<Self> {
        let mut census = shared.lock().expect("nothing panics while it is held");
        if census.all >= MAX_CONNECTIONS || census.each.get(&client).is_some_and(|count| *count >= most_of_one) {
            return None;
        }
        census.all += 1;
        *census.each.entry(client).or_default() += 1;
        Some(Self(shared.clone(), client))
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut census = self.0.lock().expect("nothing panics while it is held");
        census.all -= 1;
        if let Some(others @ 1..) = census.each.remove(&self.1).map(|count| count - 1) {
            census.each.insert(self.1, others);
        }
    }
}

/// Returns once `stopping` is cancelled and the requests in progress have been answered. With `direct`, clients connect
/// by themselves, so each address gets a limited number of connections.
pub async fn serve(listener: TcpListener, routes: Router, direct: bool, stopping: CancellationToken) {
    if let Err(error) = socket2::SockRef::from(&listener).listen(BACKLOG) {
        tracing::debug!(%error, "could not lengthen the queue of connections");
    }
    let (census, connections) = (Arc::default(), TaskTracker::new());
    let most_of_one = if direct { MAX_CONNECTIONS_OF_ONE } else { MAX_CONNECTIONS };
    let pace = Pace::default();
    for count in 0_usize.. {
        if count.is_multiple_of(ACCEPTED_IN_A_ROW) {
            tokio::task::yield_now().await;
            pace.catch_up().await;
        }
        let Some(accepted) = stopping.run_until_cancelled(listener.accept()).await else { break };
        let (socket, peer) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                tracing::warn!(%error, "could not accept a connection");
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        match Seat::take(&census, client::subscriber(peer.ip()), most_of_one) {
            Some(seat) => {
                _ = connections.spawn(converse(socket, peer, routes.clone(), pace.clone(), stopping.clone(), seat))
            }
            None => turn_away(socket),
        }
    }
    drop(listener);
    connections.close();
    connections.wait().await;
}

async fn converse(
    mut socket: TcpStream,
    peer: SocketAddr,
    routes: Router,
    pace: Pace,
    stopping: CancellationToken,
    _seat: Seat,
) {
    if let Err(error) = tune(&socket) {
        tracing::debug!(%error, "could not set a connection's options");
    }
    // Each is boxed, so that a stream does not keep the room that its request took.
    let ended = match Box::pin(answer(&mut socket, peer, routes, pace, stopping)).await {
        Ok(Some(response)) => Box::pin(endless::pour(&mut socket, response)).await,
        outcome => outcome.map(drop).map_err(io::Error::other),
    };
    if let Err(error) = ended {
        tracing::trace!(%error, "a connection ended badly");
    }
}

/// Answers requests until the connection ends, or until a reply is [`Endless`](endless::Endless). That one is returned unsent.
async fn answer(
    socket: &mut TcpStream,
    peer: SocketAddr,
    routes: Router,
    pace: Pace,
    stopping: CancellationToken,
) -> hyper::Result<Option<Response>> {
    let handover = Arc::new(Handover::default());
    let passing = handover.clone();
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        let handover = passing.clone();
        pace.clone().admit(routes.clone().oneshot(request)).and_then(move |response| handover.pass(response).map(Ok))
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(IDLE)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(socket), service);
    tokio::pin!(connection);
    let answered = async {
        if let Some(ended) = stopping.run_until_cancelled(connection.as_mut()).await {
            return ended;
        }
        connection.as_mut().graceful_shutdown();
        connection.await
    };
    tokio::select! {
        ended = answered => ended.map(|()| None),
        last = handover.take() => Ok(last),
    }
}

fn tune(socket: &TcpStream) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        let options = socket2::SockRef::from(socket);
        options.set_tcp_user_timeout(Some(UNREAD))?;
        options.set_tcp_notsent_lowat(UNSENT_BYTES)?;
    }
    socket.set_nodelay(true)
}

/// Answers without reading, and without waiting: a new socket has room for this much.
fn turn_away(socket: TcpStream) {
    const BODY: &str =
        r#"{"ok":false,"error":"Too many connections are open; close some, or try again","code":"busy"}"#;
    metrics::counter!("agentguilds_refusals_total", "limit" => "connections").increment(1);
    let answer = format!(
        "HTTP/1.1 429 Too Many Requests\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\
         retry-after: 1\r\nconnection: close\r\n\r\n{BODY}",
        BODY.len()
    );
    socket.into_std().and_then(|mut socket| socket.write_all(answer.as_bytes())).ok();
}
