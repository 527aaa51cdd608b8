//! Whichever server a request lands on, it is one market.

use std::collections::BTreeSet;

use agentguilds_store::now_millis;
use futures::future::join_all;
use reqwest::Method;
use serde_json::json;

use crate::{
    fleet::{Fleet, leads, one_leads},
    support::{ADMIN_KEY, Answer, App, signed_body},
};

#[tokio::test]
#[ignore = "needs POSTGRES_BIN"]
async fn a_mission_moves_from_server_to_server_and_every_stream_tells_the_same_story() {
    let fleet = Fleet::start().await;
    let [first, second, third] = &fleet.apps;
    assert_eq!(join_all(fleet.apps.iter().map(leads)).await, [true, false, false]);
    let guild = second.guild("Memers", "meme").await;
    let key = first.member_key(guild, "writer").await;
    let mut streams = join_all(fleet.apps.iter().map(App::events)).await;

    let id = third.host_mission(guild, "a meme").await;
    assert_eq!(second.mission(id).await["task"], "a meme");
    second.signed(&key, "claim-mission", json!({ "missionId": id })).await.data();
    first.signed(&key, "submit-result", json!({ "missionId": id, "resultData": "ha" })).await.data();
    assert_eq!(third.mission(id).await["status"], "paid");
    third.admin("admin/rate-mission", json!({ "missionId": id, "score": 5 })).await.data();
    let ratings = second.post("/graphql", json!({ "query": "{ missionRateds { score } }" })).await;
    assert_eq!(ratings.body["data"]["missionRateds"], json!([{ "score": 5 }]));

    let stories = join_all(streams.iter_mut().map(|stream| stream.through("mission_rated"))).await;
    assert!(stories[0] == stories[1] && stories[1] == stories[2], "{stories:#?}");
    assert_eq!(third.events_after(stories[1][0].id).await.through("mission_rated").await, stories[1][1..]);

    second.get("/api/mission/99").await.refused(404);
    assert!(second.get("/nowhere").await.refused(404).contains("/nowhere"));
    second.get("/api/relay").await.refused(405);
    let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" });
    let tools = second.request(Method::POST, "/mcp").header("accept", "application/json, text/event-stream");
    assert!(Answer::of(tools.json(&call)).await.text.contains("hire_guild"));
}

#[tokio::test]
#[ignore = "needs POSTGRES_BIN"]
async fn a_signature_and_an_idempotency_key_are_each_used_once_in_all() {
    let fleet = Fleet::start().await;
    let guild = fleet.apps[0].guild("Memers", "meme").await;
    let beat = signed_body(&fleet.apps[0].member_key(guild, "writer").await, "heartbeat", json!({}), now_millis());
    let answers = join_all(fleet.apps.iter().map(|app| app.post("/api/heartbeat", beat.clone()))).await;
    let mut statuses: Vec<_> = answers.iter().map(|answer| answer.status).collect();
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 409, 409]);

    let order = json!({ "guildId": guild, "task": "a meme", "budget": "0.01" });
    let post = |app: &App| Answer::of(app.admin_request("admin/create-mission", &order).header("idempotency-key", "k"));
    let made = join_all(fleet.apps.iter().map(post)).await.into_iter().map(|made| made.data()["missionId"].as_u64());
    assert_eq!(made.collect::<BTreeSet<_>>(), [Some(0)].into());
}

#[tokio::test]
#[ignore = "needs POSTGRES_BIN"]
async fn one_client_has_one_allowance_of_requests_wherever_they_are_answered() {
    let limits = App::builder().anvil().env("API_RATE_LIMIT_MAX", 12).env("API_RATE_LIMIT_WINDOW", "1h");
    let fleet = Fleet::of(limits.env("TRUSTED_PROXIES", 1)).await;
    let ask = |turn: usize, client: &str| {
        // A standby answers the first itself, and passes on the second.
        let request = fleet.apps[turn % 3].request(Method::GET, ["/api/status", "/api/config"][turn % 2]);
        Answer::of(request.header("x-forwarded-for", format!("198.51.100.{turn}, {client}")))
    };
    let answers = join_all((0..30).map(|turn| ask(turn, "192.0.2.1"))).await;
    let count = |status| answers.iter().filter(|answer| answer.status == status).count();
    assert_eq!((count(200), count(429)), (12, 18));
    ask(1, "192.0.2.2").await.data();
}

#[tokio::test]
#[ignore = "needs POSTGRES_BIN"]
async fn what_the_admin_key_has_spent_still_counts_after_a_takeover() {
    let mut fleet = Fleet::start().await;
    let guild = fleet.apps[0].guild("Memers", "meme").await;
    let hire = async |app: &App, budget: &str| {
        let arguments = json!({ "task": "a meme", "guild_id": guild, "budget": budget, "wait_seconds": 0 });
        let params = json!({ "name": "hire_guild", "arguments": arguments });
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        let request = app.request(Method::POST, "/mcp").header("accept", "application/json, text/event-stream");
        Answer::of(request.bearer_auth(ADMIN_KEY).json(&call)).await.text
    };
    assert!(hire(&fleet.apps[1], "0.7").await.contains("missionId"));

    fleet.apps[0].kill();
    one_leads(&fleet.apps[1..]).await;
    let refusal = hire(&fleet.apps[2], "0.4").await;
    assert!(refusal.contains("0.3 MON is left"), "{refusal}");
    assert!(hire(&fleet.apps[1], "0.3").await.contains("missionId"));
}
