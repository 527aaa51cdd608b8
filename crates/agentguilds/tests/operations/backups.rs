//! Backups of a running market, and what a restore refuses.

use std::{fs, path::Path};

use agentguilds_store::{Location, Snapshot, testing};
use serde_json::{Value, json};

use crate::{
    audit, mentions, on,
    support::{App, Command},
};

/// A market with one mission, and its backup in `saved`.
async fn backed_up() -> App {
    let app = App::start().await;
    let guild = app.guild("Poets", "meme").await;
    app.host_mission(guild, "a sonnet, 日本語").await;
    app.cli_as_host(["backup", "saved"]).run().await.success();
    app
}

/// Restores `saved` to the folder `new` and a new database, and returns the command that would do so again.
async fn restorer(app: &App) -> (Location, impl Fn() -> Command) {
    let database = testing::location(app.dir()).await;
    (database.clone(), move || on(&database, app.cli_as_host(["restore", "saved", "--data-dir", "new"])))
}

async fn serve_restored(app: &mut App, database: &Location) {
    app.set("DATA_DIR", "new");
    if let Location::Postgres(url) = database {
        app.set("DATABASE_URL", url);
    }
    app.restart().await;
}

fn edit_manifest(backup: &Path, edit: impl FnOnce(&mut Value)) {
    let mut manifest = serde_json::from_slice(&fs::read(backup.join("backup.json")).unwrap()).unwrap();
    edit(&mut manifest);
    fs::write(backup.join("backup.json"), format!("\u{feff}{manifest:#}").replace('\n', "\r\n")).unwrap();
}

#[tokio::test]
async fn a_backup_taken_under_load_restores_to_a_market_that_agrees_with_its_chain() {
    let mut app = App::start().await;
    let guild = app.guild("Poets", "meme").await;
    let first = app.host_mission(guild, "a sonnet, 日本語").await;
    fs::create_dir(app.data_dir().join("telegram")).unwrap();
    fs::write(app.data_dir().join("telegram/state.json"), "the bot's").unwrap();
    let load = async {
        loop {
            app.host_mission(guild, "more").await;
        }
    };
    let made = tokio::select! {
        made = app.cli_as_host(["backup", "saved", "--json"]).run() => made.data(),
        never = load => never,
    };
    assert_eq!(made["notIncluded"], json!(["ADMIN_API_KEY", "COORDINATOR_PRIVATE_KEY"]));

    let part =
        async |name| Snapshot::take(&Location::Sqlite(app.dir().join("saved/contents").join(name))).await.unwrap();
    let cursor: Value = part("agentguilds.db").await.fact("indexer:guild").await.unwrap().unwrap();
    let height = agentguilds_store::Sql::new("select cast(max(number) as text) from blocks");
    let height: Vec<u64> = part("chain/chain.sqlite").await.find(height).await.unwrap();
    assert!(cursor["next_block"].as_u64().unwrap() <= height[0] + 1, "{cursor} is ahead of {height:?}");

    let (database, restore) = restorer(&app).await;
    restore().run().await.success();
    drop(restore);
    for file in ["faucet.key", "deployment.json", "telegram/state.json"] {
        let restored = app.dir().join("new").join(file);
        assert_eq!(fs::read(&restored).unwrap(), fs::read(app.data_dir().join(file)).unwrap());
        #[cfg(unix)]
        for path in [restored, app.dir().join("saved")] {
            assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0, "{path:?}");
        }
    }
    serve_restored(&mut app, &database).await;
    assert_eq!(app.mission(first).await["task"], "a sonnet, 日本語");
    app.host_mission(guild, "after").await;
    audit(&app).await;
}

#[tokio::test]
async fn nothing_is_ever_written_over() {
    let mut app = backed_up().await;
    mentions(app.cli_as_host(["backup", "saved"]).run().await.failure(), "exists already");
    mentions(app.cli_as_host(["backup", "data/inner/copy"]).run().await.failure(), "inside the data folder");
    mentions(app.cli_as_host(["backup", "x", "--data-dir", "nowhere"]).run().await.failure(), "no data folder at");
    mentions(app.cli_as_host(["backup", "x", "--data-dir", "saved"]).run().await.failure(), "not a market's data");
    mentions(app.cli_as_host(["restore", "saved"]).run().await.failure(), "Another agentguilds is using");
    let later = app.host_mission(0, "after the backup").await;

    app.kill();
    mentions(app.cli_as_host(["restore", "saved"]).run().await.failure(), "is not empty");
    mentions(app.cli_as_host(["restore", "saved", "--only", "folder"]).run().await.failure(), "would be ahead");
    let taken = if matches!(app.database(), Location::Sqlite(_)) { "move it away" } else { "already used" };
    mentions(app.cli_as_host(["restore", "saved", "--only", "database"]).run().await.failure(), taken);
    app.restart().await;
    assert_eq!(app.mission(later).await["task"], "after the backup");
}

#[tokio::test]
async fn a_damaged_or_newer_backup_is_refused_before_anything_is_written() {
    let app = backed_up().await;
    let ((_, restore), saved) = (restorer(&app).await, app.dir().join("saved"));
    let chain = saved.join("contents/chain/chain.sqlite");
    let whole = fs::read(&chain).unwrap();
    fs::write(&chain, &whole[..whole.len() - 1]).unwrap();
    mentions(restore().run().await.failure(), "chain/chain.sqlite has changed");
    fs::remove_file(&chain).unwrap();
    mentions(restore().args(["--check"]).run().await.failure(), "cannot read chain/chain.sqlite");
    fs::write(&chain, whole).unwrap();

    edit_manifest(&saved, |_| {});
    mentions(restore().args(["--check"]).run().await.success().stdout, "is whole");
    fs::write(saved.join("backup.json"), r#"{"format":1,"madeAt":"","version":"","files":{"../x":""}}"#).unwrap();
    mentions(restore().run().await.failure(), "outside the backup");
    edit_manifest(&saved, |manifest| *manifest = json!({ "format": 2 }));
    mentions(restore().run().await.failure(), "format 2");
    assert!(!app.dir().join("new").exists());
}

#[tokio::test]
async fn a_lost_database_comes_back_beside_a_chain_that_has_moved_on() {
    let mut app = backed_up().await;
    let later = app.host_mission(0, "after the backup").await;
    app.lose_database().await;
    app.cli_as_host(["restore", "saved", "--only", "database"]).run().await.success();
    app.restart().await;
    assert_eq!(app.mission(0).await["task"], "a sonnet, 日本語");
    assert_eq!(app.mission_when(later, "open").await["task"], Value::Null);
    audit(&app).await;
}

#[tokio::test]
async fn a_bots_own_folder_is_backed_up_with_no_database() {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir_all(dir.path().join("data/telegram")).unwrap();
    fs::write(dir.path().join("data/telegram/sessions.key"), "secret").unwrap();
    let run = async |line: &str| Command::agentguilds(dir.path()).args(line.split(' ')).run().await.success();
    run("backup deep/down/saved").await;
    mentions(run("restore deep/down/saved --data-dir new").await.stdout, "agentguilds bot");
    run("backup again --data-dir new").await;
    assert_eq!(fs::read(dir.path().join("again/contents/telegram/sessions.key")).unwrap(), b"secret");
}
