//! `hire`, and the commands of a dispute.

use agentguilds_chain::keys::Key;
use alloy::primitives::U256;
use serde_json::json;

use crate::{
    pattern::{has, mentions},
    scene::{Scene, claim, public, word},
    support::{App, coins},
};

async fn inspection(app: &App) -> String {
    let usdc = app.get("/api/config").await.data()["contracts"]["usdc"].take();
    format!("What can the contract {} do?", usdc.as_str().unwrap())
}

#[tokio::test]
async fn a_first_hire_makes_a_wallet_prints_real_work_and_pays_on_rating() {
    let app = App::builder().house().start().await;
    let hired = app.cli(["hire", &inspection(&app).await, "--rate", "5"]).run().await.success();
    for part in ["# RISKY", "Agent-γ", "**mint** (risk, reproduced in simulation)"] {
        mentions(&hired.stdout, part);
    }
    for progress in ["Made a wallet", "Hiring Contract Inspectors", "category", "has delivered", "Paid 0.0009 MON"] {
        mentions(&hired.stderr, progress);
    }
    let mission = app.mission(0).await;
    has(&mission, json!({ "status": "paid", "rating": 5, "result": hired.stdout.strip_suffix('\n') }));
    let agent = mission["payments"][0]["agent"].as_str().unwrap().parse().unwrap();
    assert_eq!(app.balance(agent).await, coins("0.0009"));
}

#[tokio::test]
async fn without_a_rating_hire_leaves_the_work_in_review_and_says_what_to_do() {
    let app = App::builder().house().start().await;
    let hired = app.cli(["hire", "-"]).stdin(inspection(&app).await).run().await.success();
    for next in ["agentguilds accept 0", "agentguilds dispute 0"] {
        mentions(&hired.stderr, next);
    }
    assert_eq!(app.mission(0).await["status"], "delivered");
    app.cli(["accept", "0"]).run().await.success();
    assert_eq!(app.mission(0).await["status"], "paid");
}

#[tokio::test]
async fn a_declined_hire_fails_with_the_reason_and_a_refund() {
    let app = App::builder().house().start().await;
    let declined = app.cli(["hire", "Write me a poem", "--guild", "0", "--budget", "2"]).run().await.failure();
    mentions(&declined, "declined");
    mentions(&declined, "2 MON was refunded");
    has(&app.mission(0).await, json!({ "status": "refunded", "closed": { "reason": "<text>" } }));
    assert_eq!(app.balance(app.venue.registry).await, U256::ZERO);
}

#[tokio::test]
async fn hire_waits_out_a_restart_of_the_server() {
    let mut scene = Scene::start().await;
    scene.agent.heartbeat().await.unwrap();
    let mut hire = scene.app.cli(["hire", "a poem", "--rate", "4", "--json"]).spawn();
    hire.says("Waiting for an agent").await;
    scene.app.restart().await;
    scene.agent.act(&claim(0)).await.unwrap();
    scene.agent.deliver(0, 1, &public("roses")).await.unwrap();
    has(&hire.finish().await.data(), json!({ "missionId": 0, "status": "paid", "result": "roses", "rating": 4 }));
}

#[tokio::test]
async fn hire_with_a_timeout_gets_the_money_back_from_a_silent_guild() {
    let scene = Scene::start().await;
    scene.agent.heartbeat().await.unwrap();
    mentions(scene.app.cli(["hire", "a poem", "--timeout", "1s"]).run().await.failure(), "refunded");
    assert_eq!(scene.app.balance(scene.app.venue.registry).await, U256::ZERO);
}

#[tokio::test]
async fn an_arbiter_reads_private_evidence_and_rules() {
    let scene = Scene::start().await;
    let (app, client, arbiter) = (&scene.app, Key::random(), Key::random());
    let appoint = agentguilds_contracts::registry::configureGuildCall {
        guildId: word(0),
        approval: true,
        arbiter: arbiter.address(),
    };
    scene.creator.act(&appoint).await.unwrap();
    app.cli_as(&client, "create --guild 0 --task limerick --review 1h --private".split(' ')).run().await.success();
    scene.agent.act(&claim(0)).await.unwrap();
    scene.agent.deliver(0, 1, &agentguilds_guild::client::Words::new("sonnet", true)).await.unwrap();
    app.cli_as(&client, ["dispute", "0", "--reason", "wrong form"]).run().await.success();

    let evidence = app.cli_as(&arbiter, ["evidence", "0"]).run().await.success().stdout;
    ["limerick", "sonnet", "wrong form"].iter().for_each(|text| mentions(&evidence, text));
    assert!(!app.cli(["evidence", "0"]).run().await.success().stdout.contains("limerick"));
    let for_multisig = app.cli(["rule", "0", "--award", "30", "--calldata", "--json"]).run().await.data();
    has(&for_multisig, json!({ "to": app.venue.registry, "data": "<text>" }));
    mentions(app.cli_as(&client, ["rule", "0", "--award", "0"]).run().await.failure(), "arbiter");
    app.cli_as(&arbiter, ["rule", "0", "--award", "30%", "--reason", "close", "--gasless"]).run().await.success();
    has(&app.mission(0).await, json!({ "status": "paid", "dispute": { "ruling": { "awardBps": 3000 } } }));
    let shown = app.cli(["mission", "0"]).run().await.success().stdout;
    let shown = shown.split_whitespace().collect::<Vec<_>>().join(" ");
    for line in ["Paid 0.0003 MON", "Fees 0.00003 MON", "Bond lost 0.00003 MON", "Bond returned 0.00007 MON"] {
        mentions(&shown, line);
    }
}
