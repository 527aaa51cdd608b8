//! Where settings come from, and which wins.

use std::fs;

use crate::support::Command;

#[tokio::test]
async fn a_flag_beats_the_environment_which_beats_dotenv_which_beats_the_file() {
    let dir = tempfile::tempdir().unwrap();
    // The port is unusable, and the refusal names the one that was meant.
    let asks = async |command: Command, port: &str| {
        let refusal = command.run().await.failure();
        assert!(refusal.contains(&format!("'{port}'")), "{refusal}");
    };
    let serve = || Command::agentguilds(dir.path()).args(["serve"]);
    fs::write(dir.path().join("agentguilds.toml"), "\u{feff}api_port = 70001\r\n").unwrap();
    asks(serve(), "70001").await;
    fs::write(dir.path().join(".env"), "API_PORT=70002\r\nADMIN_API_KEY=5ec2e7\r\n").unwrap();
    asks(serve().env("PORT", " "), "70002").await;
    asks(serve().env("API_PORT", "70003"), "70003").await;
    asks(serve().env("API_PORT", "70003").args(["--port", "70004"]), "70004").await;

    fs::write(dir.path().join(".env"), "PORT=70002\nMONAD_RPC=http://127.0.0.1:1/5ec2e7\n").unwrap();
    asks(serve().env("API_PORT", "70003"), "70003").await;
    assert!(!serve().args(["--help"]).run().await.success().stdout.contains("5ec2e7"));
    assert!(serve().env("AGENTGUILDS_CONFIG", "other.toml").run().await.failure().contains("other.toml"));
}

#[tokio::test]
async fn a_server_takes_its_settings_from_the_file_and_names_those_it_does_not_know() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("agentguilds.toml"), "port = 0\nchain_id = 77\ndatabse_url = 'x'\n").unwrap();
    let mut server = Command::agentguilds(dir.path()).args(["--no-house"]).spawn();
    server.says("(embedded, id 77)").await;
    assert_eq!(server.line_after("the server does not use ").await.unwrap(), "DATABSE_URL, in agentguilds.toml");
}

#[tokio::test]
async fn bash_completes_a_command() {
    let dir = tempfile::tempdir().unwrap();
    let script = Command::agentguilds(dir.path()).args(["completions", "Bash"]).run().await.success().stdout;
    let press_tab =
        "COMP_WORDS=(agentguilds hir); COMP_CWORD=1; _agentguilds agentguilds hir agentguilds; echo $COMPREPLY";
    assert_eq!(Command::new("bash").stdin(format!("{script}\n{press_tab}")).run().await.success().stdout, "hire\n");
}

#[tokio::test]
async fn an_admin_key_that_no_header_can_carry_is_refused() {
    let dir = tempfile::tempdir().unwrap();
    let serve = Command::agentguilds(dir.path()).args(["--port", "0"]).env("ADMIN_API_KEY", "“5ec2e7”");
    let refusal = serve.run().await.failure();
    assert!(refusal.contains("curly quotes") && !refusal.contains("5ec2e7"), "{refusal}");
}
