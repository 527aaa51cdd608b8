//! Foundry's chain, from `contracts/node_modules`, on a free port of loopback.

use std::{
    fs::{self, File},
    path::Path,
    process::{Child, Command},
    sync::Arc,
    time::Duration,
};

use alloy::primitives::{Address, U256};
use serde_json::{Value, json};
use tokio::{sync::RwLock, task::JoinHandle};

use crate::quantity;

/// A node's JSON-RPC, cheap to clone.
#[derive(Clone)]
pub struct Upstream {
    http: reqwest::Client,
    pub url: String,
    /// The height of the last reorg by weather. A reorg waits for the calls and the block in progress, as a node's would.
    pub(crate) steady: Arc<RwLock<u64>>,
}

impl Upstream {
    pub fn new(url: String) -> Self {
        Self { http: reqwest::Client::new(), url, steady: Arc::default() }
    }

    /// The whole answer to `call`. A node that has gone answers with an error.
    pub async fn ask(&self, call: &Value) -> Value {
        let answer = async { self.http.post(&self.url).json(call).send().await?.json().await };
        answer.await.unwrap_or_else(|error| refusal(call, -32603, &error.to_string()))
    }

    /// The result of a call that must succeed.
    pub async fn call(&self, method: &str, params: Value) -> Value {
        let mut answer = self.ask(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })).await;
        assert!(answer.get("error").is_none(), "{method}: {answer}");
        answer["result"].take()
    }

    pub async fn head(&self) -> u64 {
        quantity(&self.call("eth_blockNumber", json!([])).await).expect("a block number")
    }

    pub async fn mine(&self, blocks: u64) {
        self.call("anvil_mine", json!([blocks, 0])).await;
    }

    /// Replaces the newest `depth` blocks with empty ones. Their transactions are forgotten.
    pub async fn reorg(&self, depth: u64) {
        self.call("anvil_reorg", json!([depth, []])).await;
    }

    pub async fn fund(&self, account: Address, balance: U256) {
        self.call("anvil_setBalance", json!([account, balance])).await;
    }
}

pub(crate) fn refusal(call: &Value, code: i64, message: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": call["id"], "error": { "code": code, "message": message } })
}

/// It is killed when this is dropped.
pub struct Anvil {
    node: Upstream,
    process: Child,
    miner: Option<JoinHandle<()>>,
}

impl Anvil {
    /// With a block for each transaction.
    pub async fn start() -> Self {
        Self::with(&[]).await
    }

    /// With a block each `period`, and none in between. Anvil's own timer would mine in the middle of a reorg, and leave
    /// a chain with a hole in it.
    pub async fn ticking(period: Duration, flags: &[&str]) -> Self {
        let mut anvil = Self::with(&[flags, &["--no-mining"]].concat()).await;
        let node = anvil.node.clone();
        anvil.miner = Some(tokio::spawn(async move {
            let mut ticks = tokio::time::interval(period);
            ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
            loop {
                ticks.tick().await;
                let _steady = node.steady.read().await;
                node.ask(&json!({ "jsonrpc": "2.0", "id": 1, "method": "evm_mine", "params": [] })).await;
            }
        }));
        anvil
    }

    /// With flags of anvil's own, such as `--chain-id 143 --block-time 0.1`.
    pub async fn with(flags: &[&str]) -> Self {
        // The launcher in `.bin` would leave the real program running when it is killed.
        let tools = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../contracts/node_modules/@foundry-rs");
        let mut programs =
            fs::read_dir(tools).into_iter().flatten().map(|package| package.unwrap().path().join("bin/anvil"));
        let program = programs.find(|path| path.exists()).expect("anvil is missing; run `npm ci` in contracts/");
        let dir = tempfile::tempdir().unwrap();
        let log = dir.path().join("anvil.log");
        let mut command = Command::new(program);
        command.env_clear().args(["--port", "0", "--accounts", "1"]).args(flags).stdout(File::create(&log).unwrap());
        let mut anvil = Self { process: command.spawn().unwrap(), node: Upstream::new(String::new()), miner: None };
        loop {
            let said = fs::read_to_string(&log).unwrap();
            if let Some((address, _)) = said.split_once("Listening on ").and_then(|(_, rest)| rest.split_once('\n')) {
                anvil.node.url = format!("http://{address}");
                return anvil;
            }
            assert!(anvil.process.try_wait().unwrap().is_none(), "anvil did not start: {said}");
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }
}

impl std::ops::Deref for Anvil {
    type Target = Upstream;

    fn deref(&self) -> &Upstream {
        &self.node
    }
}

impl Drop for Anvil {
    fn drop(&mut self) {
        self.miner.iter().for_each(JoinHandle::abort);
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
