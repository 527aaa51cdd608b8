//! Three servers on one database. Their chain is anvil, which two faulty providers pass off as Monad's testnet.

use std::time::Duration;

use agentguilds_chain::keys::Key;
use agentguilds_testbed::{Anvil, Proxy};
use tempfile::TempDir;

use crate::{
    postgres::Postgres,
    support::{ADMIN_KEY, Answer, Command, Process, coins, eventually, hex_key, until},
};

/// How many of the newest blocks can be replaced.
const FINALITY: u64 = 2;

pub struct Stage {
    servers: [Option<Process>; 3],
    pub urls: [String; 3],
    pub providers: [Proxy; 2],
    /// For users. It has no faults, and keeps them from seeing anvil halfway through a reorg.
    pub sound: Proxy,
    pub anvil: Anvil,
    pub postgres: Postgres,
    pub deployment: serde_json::Value,
    coordinator: Key,
    http: reqwest::Client,
    dir: TempDir,
}

impl Stage {
    pub async fn set() -> Self {
        // It keeps as many old states as geth does. Writing them all to disk would take most of the machine.
        let flags = ["--chain-id", "10143", "--gas-limit", "150000000", "--prune-history", "128"];
        let anvil = Anvil::ticking(Duration::from_millis(300), &flags).await;
        let provider = async || Proxy::before(&anvil).await.pose(FINALITY).cap_logs(100);
        let mut stage = Self {
            servers: Default::default(),
            urls: Default::default(),
            providers: [provider().await, provider().await],
            sound: Proxy::before(&anvil).await,
            anvil,
            postgres: Postgres::start(),
            deployment: Default::default(),
            coordinator: Key::random(),
            http: reqwest::Client::builder().pool_max_idle_per_host(0).build().unwrap(),
            dir: tempfile::tempdir().unwrap(),
        };
        stage.anvil.fund(stage.coordinator.address(), coins("1000000")).await;
        stage.deployment = stage.command().args(["deploy", "--json", "--rpc", &stage.anvil.url]).run().await.data();
        stage
    }

    pub async fn open(&mut self) {
        for server in 0..3 {
            self.restart(server).await;
        }
        self.settle().await;
    }

    pub fn command(&self) -> Command {
        Command::agentguilds(self.dir.path())
            .env("COORDINATOR_PRIVATE_KEY", hex_key(&self.coordinator))
            .env("DATABASE_URL", &self.postgres.url)
            .env("ADMIN_API_KEY", ADMIN_KEY)
            .env("API_RATE_LIMIT_MAX", "0")
            .env("RPC_TIMEOUT", "2s")
    }

    pub fn kill(&mut self, server: usize) {
        self.servers[server] = None;
    }

    /// Kills it, and starts it on the same port until it stays up, as a service manager would.
    pub async fn restart(&mut self, server: usize) {
        self.kill(server);
        let port = self.urls[server].rsplit_once(':').map_or("0", |(_, port)| port).to_owned();
        let providers = [server % 2, (server + 1) % 2].map(|provider| &*self.providers[provider].url).join(",");
        let (process, url) = eventually("a server to start", async || {
            let mut process =
                self.command().args(["serve", "--no-house", "--port", &port, "--rpc", &providers]).spawn();
            let url = process.line_after("AgentGuilds is listening on ").await;
            if url.is_none() {
                println!("a server did not start: {}", process.stderr().lines().last().unwrap_or_default());
            }
            Some((process, url?))
        })
        .await;
        (self.servers[server], self.urls[server]) = (Some(process), url);
    }

    pub async fn get(&self, server: usize, path: &str) -> Option<Answer> {
        Answer::try_of(self.http.get(format!("{}{path}", self.urls[server]))).await.ok()
    }

    pub async fn leader(&self) -> usize {
        eventually("a leader", async || {
            for server in 0..3 {
                if self.get(server, "/health").await.is_some_and(|health| health.body["leader"] == true) {
                    return Some(server);
                }
            }
            None
        })
        .await
    }

    /// Waits until every server shows a few more blocks than there are now.
    pub async fn settle(&self) {
        let goal = self.anvil.head().await + FINALITY + 1;
        for server in 0..3 {
            let indexed = async || self.get(server, "/ready").await?.body["indexedBlock"].as_u64();
            until("the index", async || indexed().await >= Some(goal)).await;
        }
    }
}
