//! Each thing that can be wrong, and what the doctor says of it.

use std::fs;

use agentguilds_chain::{Call, Network, Wallet, keys::Key};
use agentguilds_contracts::registry;
use agentguilds_store::Location;
use serde_json::{Value, json};

use crate::{
    mentions,
    scripted::{Dialect, KEY, Move, Scripted},
    stand_ins::{Mood, Provider, SECRET, Webhook, ask},
    support::{ADMIN_KEY, Anvil, App, Command, coins, hex_key},
};

fn doctor(app: &App) -> Command {
    app.cli_as_host(["doctor", "--api", &app.url])
}

/// The findings at `level`, each as `area: message fix`. It checks the exit status, and that no secret is shown.
async fn findings(command: Command, level: &str) -> Vec<String> {
    let finished = command.args(["--json"]).run().await;
    let (report, printed) = (finished.json()["data"].take(), format!("{finished:?}"));
    assert_eq!(finished.code, Some((report["faults"] != 0).into()), "{printed}");
    assert!([SECRET, ADMIN_KEY, KEY].iter().all(|secret| !printed.contains(secret)), "{printed}");
    let line = |finding: &Value| {
        assert_eq!(finding["fix"].is_string(), finding["level"] != "ok", "{finding}");
        let [area, message, fix] = ["area", "message", "fix"].map(|field| finding[field].as_str().unwrap_or_default());
        format!("{area}: {message} {fix}")
    };
    report["findings"].as_array().unwrap().iter().filter(|finding| finding["level"] == level).map(line).collect()
}

async fn one_fault(command: Command, words: &str) {
    let faults = findings(command, "fault").await;
    assert!(faults.len() == 1 && faults[0].contains(words), "expected only {words:?} in {faults:#?}");
}

#[tokio::test]
async fn a_sound_market_passes_while_it_runs_and_while_it_is_stopped() {
    let mut app = App::start().await;
    let report = doctor(&app).run().await.success().stdout;
    for words in ["have code", "The index is at block", &format!("{} holds", app.coordinator.address()), "Faults: 0"] {
        mentions(&report, words);
    }
    assert!(!report.contains(&hex_key(&app.coordinator)[2..]), "{report}");

    app.server.take().unwrap().terminate().await.success();
    let files = || {
        let paths = fs::read_dir(app.data_dir()).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).ok())).collect::<std::collections::BTreeMap<_, _>>()
    };
    // Whichever connection closes last folds SQLite's log into its file, and that may not have been the server's.
    doctor(&app).run().await.success();
    let before = files();
    mentions(findings(doctor(&app), "warning").await.join("\n"), "were not checked");
    assert!(files() == before);
    doctor(&app).args(["--data-dir", "nowhere"]).without("DATABASE_URL").run().await.success();
    assert!(!app.dir().join("nowhere").exists());
}

#[tokio::test]
async fn each_fault_of_a_market_on_an_outside_chain_is_named() {
    let (app, other) = tokio::join!(App::builder().anvil().start(), App::start());
    let (anvil, stranger) = (app.anvil.as_ref().unwrap(), Key::random());
    assert_eq!(findings(doctor(&app), "fault").await, [""; 0]);

    one_fault(doctor(&app).without("MONAD_RPC"), "Set MONAD_RPC").await;
    one_fault(doctor(&app).env("CHAIN_ID", "143"), "CHAIN_ID is 143").await;
    one_fault(doctor(&app).env("ALERT_MIN_BALANCE", "2000000"), "too little for gas Send it").await;
    one_fault(doctor(&app).env("ALERT_TG_CHAT_ID", "7"), "needs TG_BOT_TOKEN").await;
    one_fault(doctor(&app).env("DATABASE_URL", format!("mysql://a:{SECRET}@localhost/b")), "postgres://").await;
    anvil.fund(stranger.address(), coins("100")).await;
    one_fault(doctor(&app).env("COORDINATOR_PRIVATE_KEY", hex_key(&stranger)), "owner set-coordinator").await;
    let misplaced = findings(doctor(&app).env("TRUSTED_PROXIES", hex_key(&stranger)), "fault").await;
    assert_eq!(misplaced, ["settings: TRUSTED_PROXIES cannot be read Make it a whole number"]);

    let provider = Provider::start(anvil).await;
    provider.mood.send_replace(Mood::Down);
    one_fault(doctor(&app).env("MONAD_RPC", &provider.url), "is suspended").await;
    let reset = Anvil::start().await;
    let faults = findings(doctor(&app).env("MONAD_RPC", &reset.url), "fault").await.join("\n");
    mentions(&faults, "There is no guildRegistry");
    mentions(&faults, "ahead of the chain");
    if let Location::Postgres(url) = other.database() {
        one_fault(doctor(&app).env("DATABASE_URL", url), "It belongs to the registry").await;
    }
    mentions(findings(app.cli_as_host(["doctor", "--api", &other.url]), "warning").await.join("\n"), "another market");
}

#[tokio::test]
async fn a_transaction_that_blocks_pass_by_is_a_fault() {
    let mut app = App::builder().anvil().start().await;
    ask(app.anvil.as_ref().unwrap(), "evm_setAutomine", json!([false])).await;
    let request =
        tokio::spawn(app.admin_request("admin/create-guild", &json!({ "name": "A", "category": "b" })).send());
    let pool = async || app.venue.rpc.request::<Value>("txpool_status", [(); 0]).await.unwrap()["pending"] != "0x0";
    crate::support::until("a broadcast", pool).await;
    app.kill();
    request.await.unwrap().unwrap_err();
    ask(app.anvil.as_ref().unwrap(), "anvil_dropAllTransactions", json!([])).await;
    app.travel(600).await;
    one_fault(doctor(&app), "has waited 1").await;
}

#[tokio::test]
async fn real_money_raises_the_bar() {
    let (anvil, key, dir) = (Anvil::start().await, Key::random(), tempfile::tempdir().unwrap());
    ask(&anvil, "anvil_setChainId", json!([424_242])).await;
    anvil.fund(key.address(), coins("100")).await;
    let provider = Provider::start(&anvil).await;
    let host = |command: &str| {
        let command = Command::agentguilds(dir.path()).args([command]).env("COORDINATOR_PRIVATE_KEY", hex_key(&key));
        command.env("MONAD_RPC", &provider.url).env("API_URL", &anvil.url)
    };
    one_fault(host("doctor"), "Run `agentguilds deploy`").await;
    let deployed = host("deploy").env("MONAD_RPC", &anvil.url).args(["--json"]).run().await.data();
    let at = deployed["contracts"]["guildRegistry"].as_str().unwrap().parse().unwrap();
    let owner = Wallet::new(key.clone(), anvil.rpc.clone(), Network::detect(&anvil.rpc).await.unwrap());
    owner.send(Call::new(at, &registry::setPausedCall { paused: true })).await.unwrap();

    let warnings = findings(host("doctor"), "warning").await.join("\n");
    for words in ["owner transfer", "owner resume", "one provider", "PUBLIC_URL", "Nobody is told"] {
        mentions(&warnings, words);
    }
    one_fault(host("doctor").env("API_RATE_LIMIT_MAX", "0"), "all of the host's gas").await;
    one_fault(host("doctor").env("MAX_FEE_GWEI", "0.001"), "Raise MAX_FEE_GWEI").await;
    let down = Provider::start(&anvil).await;
    down.mood.send_replace(Mood::Down);
    let both = host("doctor").env("MONAD_RPC", format!("{},{}", provider.url, down.url)).env("CONFIRMATIONS", "final");
    mentions(findings(both, "warning").await.join("\n"), "URL 2 of chain 424242 fails");
}

#[tokio::test]
async fn damaged_files_are_faults() {
    let mut app = App::builder().env("DATABASE_URL", "").start().await;
    app.server.take().unwrap().terminate().await.success();
    doctor(&app).run().await.success();
    let (database, chain) = (app.data_dir().join("agentguilds.db"), app.data_dir().join("chain"));
    fs::rename(&chain, app.dir().join("away")).unwrap();
    one_fault(doctor(&app), "has lost its embedded chain").await;
    fs::rename(app.dir().join("away"), &chain).unwrap();

    let mut bytes = fs::read(&database).unwrap();
    bytes[4096 * 3..4096 * 6].fill(0xAA);
    fs::write(&database, bytes).unwrap();
    one_fault(doctor(&app), "restore --only database").await;
}

#[tokio::test]
async fn models_are_asked_and_alerts_are_tested_only_on_request() {
    let (app, webhook) = (App::start().await, Webhook::start().await);
    let with =
        |model: &Scripted| model.variables().into_iter().fold(doctor(&app), |it, (name, value)| it.env(name, value));
    let willing = Scripted::start(Dialect::OpenAi, |_| Move::say("OK")).await;
    assert!(
        findings(with(&willing), "ok").await.iter().any(|line| line.starts_with("models") && line.contains("answers"))
    );
    assert_eq!(willing.asked().len(), 1);
    one_fault(with(&Scripted::start(Dialect::OpenAi, |_| Move::fail(401)).await), "Correct its API key").await;

    let alerting = || doctor(&app).env("ALERT_WEBHOOK_URL", &webhook.url);
    alerting().run().await.success();
    alerting().args(["--test-alerts"]).run().await.success();
    assert_eq!(webhook.heard("test", "").len(), 1);
    webhook.inbox.lock().unwrap().is_broken = true;
    one_fault(alerting().args(["--test-alerts"]), "it answered 502").await;
}

#[tokio::test]
async fn a_name_that_is_one_slip_from_a_setting_is_pointed_out() {
    let app = App::start().await;
    fs::write(app.dir().join(".env"), "DATABSE_URL=x\nMONAD_RCP=x\nTG_ADMIN_IDS=1\n").unwrap();
    let mut warnings = findings(doctor(&app), "warning").await;
    warnings.retain(|warning| warning.contains("mistyped"));
    assert_eq!(warnings.len(), 2, "{warnings:?}");
    mentions(&warnings[0], "DATABSE_URL looks mistyped Write DATABASE_URL");
    mentions(&warnings[1], "MONAD_RCP looks mistyped Write MONAD_RPC");
}
