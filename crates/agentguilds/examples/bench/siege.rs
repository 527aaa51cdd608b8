//! Clients that send too much or read nothing, all at once, beside one that behaves.

use std::time::{Duration, Instant};

use agentguilds_http::stream::MAX_STREAMS;
use anyhow::{Context, Result};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpSocket, TcpStream},
};

use crate::{
    load::{Line, quantile},
    market::{Market, Stage},
    people::{BUDGET, Route},
};

/// Of the streams, and as many again that ask for a page of 1 MB.
const GREEDY: usize = 1000;
const UNFINISHED_BODIES: usize = 200;
const UNFINISHED_HEADS: usize = 700;

pub async fn measure(stage: &Stage) -> Result<()> {
    let market = Market::start(stage, stage.usual_chain()).await?;
    let (url, pairs) = (market.api.url(), market.staff(8).await?);
    for index in 0..200 {
        let order = json!({ "guildId": 0, "task": format!("{index:x<16000}"), "budget": BUDGET });
        market.api.post::<Value>("/api/admin/create-mission", &order).await?;
    }
    let get = |path: &str| format!("GET {path} HTTP/1.1\r\nhost: x\r\n\r\n");
    let post = |length: usize, body: String| {
        format!("POST /api/match HTTP/1.1\r\nhost: x\r\ncontent-length: {length}\r\n\r\n{body}")
    };
    let mut held = Vec::new();
    for (count, opening) in [
        (MAX_STREAMS - GREEDY, get("/api/events")),
        (GREEDY, get("/api/events?lastEventId=0")),
        (GREEDY, get("/api/missions/open?limit=200")),
        (UNFINISHED_BODIES, post(1_000_000, " ".repeat(999_999))),
        (UNFINISHED_HEADS, format!("GET / HTTP/1.1\r\ncookie: {}", "x".repeat(30_000))),
    ] {
        // Connecting first, and then asking all at once, costs the server most.
        let mut crowd = Vec::new();
        for _ in 0..count {
            crowd.push(begin(url, "").await?);
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
        for socket in &mut crowd {
            socket.write_all(opening.as_bytes()).await.ok();
        }
        held.push(crowd);
    }
    tokio::time::sleep(Duration::from_secs(3)).await;

    println!("| Under siege | Answer | Milliseconds |\n|---|---|---|");
    let deep = format!("{{\"task\":{}", "[".repeat(8000));
    for (name, request) in [
        ("One stream too many", get("/api/events")),
        ("A body of 2 MB", post(2_000_000, " ".repeat(2_000_000))),
        ("JSON 8,000 deep", post(deep.len(), deep)),
    ] {
        let (start, mut head) = (Instant::now(), [0; 12]);
        begin(url, &request).await?.read_exact(&mut head).await.context(name)?;
        println!(
            "| {name} | {} | {:.0} |",
            String::from_utf8_lossy(&head[9..]),
            start.elapsed().as_secs_f64() * 1000.0
        );
    }
    let (mut line, mut times) = (Line::open(url).await?, Vec::new());
    for _ in 0..100 {
        let start = Instant::now();
        line.fetch(("/api/mission/7", None)).await?;
        times.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    println!("| A mission, median | 200 | {:.1} |", quantile(times, 0.5));
    let runs = market.work(pairs.iter(), Route::Api, 1).await?;
    println!(
        "| A lifecycle, median | 200 | {:.0} |",
        quantile(runs.iter().map(|run| run.seconds * 1000.0).collect(), 0.5)
    );
    println!(
        "\nThe server's memory peaked at {:.0} MB, of which {:.0} MB is mapped from files.",
        market.memory("VmHWM")?,
        market.memory("RssFile")?
    );
    Ok(())
}

async fn begin(url: &str, opening: &str) -> Result<TcpStream> {
    let socket = TcpSocket::new_v4()?;
    socket.set_recv_buffer_size(4096)?;
    let mut socket = socket.connect(url.trim_start_matches("http://").parse()?).await?;
    // A refusal may close the connection before all of it is written.
    socket.write_all(opening.as_bytes()).await.ok();
    Ok(socket)
}
