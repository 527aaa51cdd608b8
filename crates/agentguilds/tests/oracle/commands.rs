//! `scan ADDRESS`, `analyst measure`, and the house guild's audits.

use std::fs;

use serde_json::{Value, json};

use crate::{
    scene::{ALPHA, ballot, column, outsider},
    support::App,
};

#[tokio::test]
async fn scan_asks_the_server_or_given_a_chain_needs_none() {
    let app = App::start().await;
    let (token, rpc) = (app.token("Issuer").await.to_string(), format!("{}/rpc", app.url));
    let scan = async |args: &[&str]| app.cli(["scan", &token]).args(args).run().await.success().stdout;
    let local: Value = serde_json::from_str(&scan(&["--rpc", &rpc, "--json"]).await).unwrap();
    assert_eq!(app.read("/stats").await["queries"], 0);
    let served: Value = serde_json::from_str(&scan(&["--json"]).await).unwrap();
    assert_eq!(app.read("/stats").await["queries"], 1);
    for output in [local, served] {
        assert_eq!((&output["verdict"], &output["result"]["agreementCount"]), (&json!("RISKY"), &json!(3)));
        assert!(column(&output["findings"], "kind").as_array().unwrap().contains(&json!("mint")));
    }
    assert!(scan(&["--threshold", "3"]).await.starts_with(&format!("# RISKY: {token}")));
}

#[tokio::test]
async fn measuring_publishes_how_often_each_analyst_is_right_and_rates_nobody() {
    let app = App::start().await;
    app.admit("Gloom", &outsider(ballot("SCAM")).await.0, alloy::primitives::Address::repeat_byte(9)).await.data();
    let mut labels = String::from("file,harmful\r\n");
    for (specimen, label) in [("Plain", "0"), ("Issuer", "0"), ("Eraser", "1"), ("Mintable", "")] {
        let code = app.venue.rpc.code(app.token(specimen).await).await.unwrap();
        fs::write(app.dir().join(specimen), code.to_string()).unwrap();
        labels += &format!("{specimen},{label}\r\n");
    }
    fs::write(app.dir().join("labels.csv"), labels).unwrap();
    let measure = ["analyst", "measure", ".", "--label", "harmful", "--set", "specimens", "--api", &app.url];
    app.cli_as_host(measure).run().await.success();

    let (alpha, gloom) = (app.analyst(ALPHA).await, app.analyst("Gloom").await);
    let counts = json!({ "set": "specimens", "harmful": 1, "caught": 1, "harmless": 2, "cleared": 1, "falseScams": 0 });
    assert_eq!(
        [&alpha["measurement"], &alpha["measuredAccuracy"], &alpha["queries"]],
        [&counts, &json!(75), &json!(0)]
    );
    assert_eq!((&gloom["measuredAccuracy"], &gloom["measurement"]["falseScams"]), (&json!(50), &json!(2)));
    assert!(app.cli(["analyst", "list"]).run().await.success().stdout.contains("75%"));
}

#[tokio::test]
async fn the_house_guild_delivers_an_audit_and_refunds_what_is_not_a_token() {
    let app = App::builder().house().start().await;
    let trap = app.token("Eraser").await;
    for task in [format!("Is the contract {trap} safe?"), format!("Audit {}", app.venue.rpc.code(trap).await.unwrap())]
    {
        let audit = app.cli(["hire", &task, "--guild", "0"]).run().await.success().stdout;
        assert!(audit.starts_with("# SCAM") && audit.contains("balance_leak") && audit.contains(ALPHA), "{audit}");
        assert!(!audit.contains("Specimen"), "the token's own words stay out of it");
    }
    assert_eq!(app.read("/stats").await["queries"], 0, "a mission is not made public");

    app.cli(["hire", &format!("Audit {}", app.token("NotAToken").await), "--guild", "0"]).run().await;
    app.mission_when(2, "refunded").await;
}

#[tokio::test]
async fn only_the_host_draws_from_the_purse_and_never_a_stake() {
    let app = App::start().await;
    let payee = alloy::primitives::Address::repeat_byte(9);
    let draw = |amount: &str| ["analyst", "draw-purse", amount, "--to", &payee.to_string()].map(str::to_owned);
    assert!(app.cli(draw("1")).run().await.failure().contains("not the oracle's owner"));
    assert!(app.cli_as(&app.coordinator, draw("1000.01")).run().await.failure().contains("holds 1000 USDC"));
    assert!(app.cli_as(&app.coordinator, draw("400")).run().await.success().stdout.contains("600 USDC is left"));
    assert_eq!(app.usdc_of(payee).await, "400");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn code_that_would_keep_evmole_busy_leaves_nothing_running_after_its_scan() {
    let app = App::start().await;
    // A token's dispatcher, and then a loop of copies in memory, each slower for evmole than the one before.
    let code = "0x5f3560e01c806370a0823114601f578063a9059cbb14601f575f5ffd0000005b6108006110005f5e601f56";
    let votes = app.admin("oracle/trial", json!({ "code": code })).await.data();
    assert!(!column(&votes, "verdict").as_array().unwrap().contains(&json!("SAFE")), "{votes}");

    let threads = format!("/proc/{}/task", app.server.as_ref().unwrap().id());
    let is_idle = |thread: std::io::Result<fs::DirEntry>| {
        let read = |file| fs::read_to_string(thread.as_ref().unwrap().path().join(file)).unwrap_or_default();
        read("children").is_empty() && !read("stat").contains(") R ")
    };
    // The server's own threads wake now and then, but a thread in evmole never sleeps.
    for _ in 0..50 {
        if fs::read_dir(&threads).unwrap().all(is_idle) {
            return;
        }
        tokio::time::sleep(std::time::Duration::from_millis(100)).await;
    }
    panic!("something is still running");
}
