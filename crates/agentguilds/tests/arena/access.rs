//! Roles, and private reads.

use agentguilds_arena::client::Client;
use axum::{Router, response::Redirect};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::{
    puppet::hold,
    scene::{OPERATOR, Scene},
    support::{ADMIN_KEY, Answer},
};

#[tokio::test]
async fn with_no_owner_key_set_nobody_anonymous_is_an_admin() {
    let scene = Scene::start(&[("ADMIN_API_KEY", ""), ("OPERATOR_API_KEY", "")]).await;
    assert_eq!(scene.read("/auth/status").await["role"], "readonly");
    for (path, role) in
        [("/agents", "admin"), ("/matches", "operator"), ("/tournaments", "operator"), ("/challenges", "agent")]
    {
        for (key, current) in [("", "readonly"), ("a guess", "public")] {
            let refusal = scene.act(key, path, json!({})).await.denied(401, "unauthorized");
            assert_eq!([&refusal["requiredRole"], &refusal["currentRole"]], [role, current], "{path}");
        }
    }
}

#[tokio::test]
async fn private_reads_need_a_key_and_each_key_has_its_role() {
    let mut scene = Scene::start(&[("ALLOW_PUBLIC_READ", "false"), ("READONLY_API_KEY", "reader")]).await;
    let mut events = scene.events().await;
    let agent = scene.steady("Alpha", hold()).await;
    assert_eq!(events.named("arena_agent").await, json!({}));

    for path in
        ["/agents", "/agents/alpha", "/challenges", "/matches", "/leaderboard/trusted", "/tournaments", "/seasons"]
    {
        scene.get(path).await.denied(401, "unauthorized");
        scene.call("reader", Method::GET, path, json!({})).await.accepted(200);
    }
    for (key, role) in [("reader", "readonly"), (&agent.key, "agent"), (OPERATOR, "operator"), (ADMIN_KEY, "admin")] {
        let asked = Answer::of(scene.request(Method::GET, "/auth/status").header("x-api-key", key)).await;
        assert_eq!(asked.accepted(200)["role"], role);
    }
    scene.act("reader", "/challenges", json!({})).await.denied(401, "unauthorized");
    scene.act(&agent.key, "/seasons", json!({ "name": "One" })).await.denied(401, "unauthorized");
    scene.call(OPERATOR, Method::DELETE, "/agents/alpha", json!({})).await.denied(401, "unauthorized");
    scene.call(ADMIN_KEY, Method::DELETE, "/agents/alpha", json!({})).await.accepted(200);
    scene.call(&agent.key, Method::GET, "/agents", json!({})).await.denied(401, "unauthorized");
}

#[tokio::test]
async fn a_bad_setting_stops_the_server_and_is_named() {
    let mut scene = Scene::start(&[]).await;
    scene.kill();
    for (name, value) in [("AGENT_TIMEOUT_MS", "soon"), ("MATCH_COLLUSION_MAX_DOMINANT_WIN_RATE", "90")] {
        let said = scene.cli_as_host(["serve", "--port", "0"]).env(name, value).run().await.failure();
        assert!(said.contains(name), "{said}");
    }
}

#[tokio::test]
async fn the_client_takes_its_key_to_no_other_address_than_it_was_given() {
    let scene = Scene::start(&[]).await;
    let (listener, target) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), format!("{}/auth/status", scene.url));
    let client = Client::new(&format!("http://{}", listener.local_addr().unwrap())).unwrap().with_key(OPERATOR);
    let signpost = Router::new().fallback(async move || Redirect::temporary(&target));
    tokio::spawn(axum::serve(listener, signpost).into_future());
    let refusal = client.get::<Value>("/auth/status").await.unwrap_err();
    assert!(refusal.message.contains("307"), "{}", refusal.message);
}
