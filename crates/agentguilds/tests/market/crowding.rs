//! Clients that hold on to the server's memory or connections are refused, and others are still served.

use std::{collections::HashSet, time::Duration};

use futures::future::join_all;
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::{
    pattern::mentions,
    support::{Answer, App, eventually, until},
};

async fn connect(app: &App, opening: &[u8]) -> TcpStream {
    let mut socket = TcpStream::connect(&app.url["http://".len()..]).await.unwrap();
    // A refusal may close the connection before all of it is written.
    socket.write_all(opening).await.ok();
    socket
}

async fn answer(socket: &mut TcpStream) -> String {
    let mut bytes = vec![0; 1024];
    let length = socket.read(&mut bytes).await.unwrap();
    String::from_utf8_lossy(&bytes[..length]).into_owned()
}

#[tokio::test]
async fn bodies_that_never_finish_fill_only_their_own_room() {
    let app = App::start().await;
    let unfinished =
        format!("POST /api/match HTTP/1.1\r\nhost: x\r\ncontent-length: 1000000\r\n\r\n{}", " ".repeat(999_999));
    let mut hogs = join_all((0..16).map(|_| connect(&app, unfinished.as_bytes()))).await;
    let large = json!({ "padding": " ".repeat(900_000) });
    let refusal = eventually("the room to be full", async || {
        // One that raced with another request may have been refused, and left its room.
        hogs.push(connect(&app, unfinished.as_bytes()).await);
        let answer = Answer::try_of(app.admin_request("match", &large)).await.ok()?;
        (answer.status == 429).then_some(answer)
    })
    .await;
    mentions(refusal.refused(429), "large requests");
    app.guild("Memers", "meme").await;

    drop(hogs);
    until("room", async || app.admin_request("match", &large).send().await.is_ok_and(|answer| answer.status() == 400))
        .await;
}

#[tokio::test]
async fn one_address_gets_two_thousand_connections_and_they_come_back() {
    rlimit::increase_nofile_limit(16_384).unwrap();
    let app = App::builder().env("API_RATE_LIMIT_MAX", 100_000).start().await;
    app.get("/api/status").await.data();
    let mut silent = Vec::new();
    for _ in 0..2000 {
        silent.push(connect(&app, b"GET /api/status HTTP/1.1\r\n").await);
    }
    mentions(answer(&mut connect(&app, b"").await).await, "Too many connections");
    app.get("/api/status").await.data();

    drop(silent);
    let fresh = async || reqwest::get(format!("{}/api/status", app.url)).await.is_ok_and(|it| it.status() == 200);
    until("a free connection", fresh).await;
}

#[tokio::test]
async fn a_huge_head_and_deep_json_are_refused() {
    let app = App::start().await;
    let head = format!("GET /api/status HTTP/1.1\r\nhost: x\r\ncookie: {}", "a".repeat(32_768 - 43));
    mentions(answer(&mut connect(&app, head.as_bytes()).await).await, "431");
    for path in ["/api/match", "/api/heartbeat", "/api/relay", "/api/hire", "/api/chat"] {
        let deep = format!("{{\"task\":{}", "[".repeat(500_000));
        Answer::of(app.request(reqwest::Method::POST, path).body(deep)).await.refused(400);
    }
    assert_eq!(app.get("/ready").await.status, 200);
}

#[tokio::test]
async fn a_page_of_long_tasks_ends_early_and_the_next_has_the_rest() {
    let app = App::start().await;
    let guild = app.guild("Memers", "meme").await;
    let steps = json!([{ "role": "writer" }, { "role": "artist" }]);
    join_all((0..11).map(async |number| {
        let task = format!("{number}{}", "x".repeat(131_000));
        app.admin("create-pipeline", json!({ "guildId": guild, "task": task, "budget": "0.01", "steps": steps }))
            .await
            .data();
    }))
    .await;
    for (path, from, list) in [
        ("/api/missions/open", "cursor", "missions"),
        ("/api/missions/next", "cursor", "missions"),
        ("/api/pipelines", "offset", "pipelines"),
    ] {
        let first = app.get(path).await.data();
        let rest = app.get(&format!("{path}?{from}={}", first["next"])).await.data();
        assert_eq!(json!([first["count"], rest["count"], rest["next"]]), json!([8, 3, null]), "{path}");
        let items = [&first, &rest].into_iter().flat_map(|page| page[list].as_array().unwrap());
        assert_eq!(items.map(|item| item["missionId"].to_string()).collect::<HashSet<_>>().len(), 11, "{path}");
    }
}

#[tokio::test]
async fn a_stream_may_follow_other_requests_and_gives_up_its_connection_when_its_client_leaves() {
    let app = App::start().await;
    let mut socket = connect(&app, b"GET /api/status HTTP/1.1\r\nhost: x\r\n\r\n").await;
    mentions(answer(&mut socket).await, "200 OK");
    socket.write_all(b"GET /api/events HTTP/1.1\r\nhost: x\r\norigin: http://y\r\n\r\n").await.unwrap();
    let mut heard = String::new();
    while !heard.contains("event: connected") {
        heard += &answer(&mut socket).await;
    }
    ["200 OK\r\n", "access-control-allow-origin: *\r\n", "\r\n\r\nevent:"].iter().for_each(|it| mentions(&heard, it));
    socket.shutdown().await.unwrap();
    tokio::time::timeout(Duration::from_secs(25), socket.read_to_end(&mut Vec::new())).await.unwrap().unwrap();
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_kernel_holds_little_for_a_client_that_does_not_read() {
    let app = App::start().await;
    let guild = app.guild("Memers", "meme").await;
    let id = app.host_mission(guild, &"x".repeat(131_000)).await;
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(4096).unwrap();
    let mut socket = socket.connect(app.url["http://".len()..].parse().unwrap()).await.unwrap();
    socket.write_all(format!("GET /api/mission/{id} HTTP/1.1\r\nhost: x\r\n\r\n").as_bytes()).await.unwrap();
    socket.readable().await.unwrap();
    app.guild("Poets", "meme").await;

    let ports = [socket.peer_addr(), socket.local_addr()].map(|end| format!("0100007F:{:04X}", end.unwrap().port()));
    let table = std::fs::read_to_string("/proc/net/tcp").unwrap();
    let (_, row) = table.split_once(&format!("{} 01 ", ports.join(" "))).unwrap();
    let unsent = u32::from_str_radix(&row[..8], 16).unwrap();
    assert!((1..64 << 10).contains(&unsent), "{unsent}");
}
