//! Replies that never end, written straight to their sockets.
//!
//! hyper keeps two buffers for each connection, which for thousands of idle streams is most of a server's memory.

use std::{
    io,
    sync::{Arc, Mutex},
    time::SystemTime,
};

use axum::{http::response::Parts, response::Response};
use futures::StreamExt;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    sync::Notify,
};

/// An extension that marks such a reply. It is the last on its connection.
#[derive(Clone, Copy)]
pub(crate) struct Endless;

/// Where such a reply waits while its connection is taken from hyper.
#[derive(Default)]
pub(crate) struct Handover {
    reply: Mutex<Option<Response>>,
    is_ready: Notify,
}

impl Handover {
    /// Gives back any other reply. With an endless one it never returns, so hyper writes none of it.
    pub async fn pass(self: Arc<Self>, response: Response) -> Response {
        if response.extensions().get::<Endless>().is_none() {
            return response;
        }
        *self.reply.lock().expect("nothing panics while it is held") = Some(response);
        self.is_ready.notify_one();
        std::future::pending().await
    }

    pub async fn take(&self) -> Option<Response> {
        self.is_ready.notified().await;
        self.reply.lock().expect("nothing panics while it is held").take()
    }
}

/// Returns when the body ends or the client leaves.
pub(crate) async fn pour(socket: &mut TcpStream, response: Response) -> io::Result<()> {
    let (parts, body) = response.into_parts();
    let (mut reader, mut writer) = socket.split();
    let write = async {
        writer.write_all(&head(parts)).await?;
        let mut frames = body.into_data_stream();
        while let Some(bytes) = frames.next().await {
            writer.write_all(&bytes.map_err(io::Error::other)?).await?;
        }
        Ok(())
    };
    // What a client sends now is ignored. Reading it is how its leaving is noticed.
    let leave = async {
        while reader.read(&mut [0; 64]).await? > 0 {}
        Ok(())
    };
    tokio::select! {
        biased;
        written = write => written,
        left = leave => left,
    }
}

/// With no length, the body ends when the connection does, in HTTP/1.0 and 1.1 alike.
fn head(Parts { status, headers, .. }: Parts) -> Vec<u8> {
    let date = httpdate::fmt_http_date(SystemTime::now());
    let mut head = format!("HTTP/1.1 {status}\r\ndate: {date}\r\nconnection: close\r\n").into_bytes();
    for (name, value) in &headers {
        head.extend([name.as_str().as_bytes(), b": ", value.as_bytes(), b"\r\n"].concat());
    }
    head.extend(b"\r\n");
    head
}
