//! A submission is repeated while its first try is not yet confirmed. A refusal then would have it signed twice.

use std::time::Duration;

use agentguilds_chain::{Call, Network, Wallet, keys::Key};
use agentguilds_contracts::registry;
use agentguilds_guild::{client::Gas, views::CallBody};
use agentguilds_testbed::{Fault, Proxy, Upstream};
use alloy::primitives::keccak256;
use serde_json::{Value, json};

use crate::{
    pattern::{has, mentions},
    scene::{credit, register, signed_call, word},
    support::{Answer, App, coins, commission, until},
};

const TASK: &str = "a meme";

/// A market whose blocks need five more after them, and come only when a test makes them.
struct Slow {
    app: App,
    provider: Proxy,
    node: Upstream,
    /// It has a deposit of 1, and 10 in its wallet.
    client: Key,
    /// The client's, straight to the node. It waits for no confirmation.
    wallet: Wallet,
}

impl Slow {
    async fn start() -> Self {
        let mut app = App::builder().anvil().start().await;
        app.guild("Memers", "meme").await;
        let client = app.funded_key().await;
        credit(&app, client.address(), "1").await;
        let anvil = app.anvil.as_ref().unwrap();
        let (provider, node) = (Proxy::before(&anvil.node).await, Upstream::clone(&anvil.node));
        let wallet = Wallet::new(client.clone(), anvil.rpc.clone(), Network::detect(&anvil.rpc).await.unwrap());
        node.mine(5).await;
        app.set("MONAD_RPC", &provider.url);
        app.set("CONFIRMATIONS", "5");
        app.restart().await;
        Self { app, provider, node, client, wallet }
    }

    /// The submission of a hire for 0.1 that is good for ten minutes, and is in the newest block.
    async fn mined_hire(&self) -> Value {
        let hire = registry::createMissionFromBalanceCall {
            guildId: word(0),
            taskHash: keccak256(TASK),
            budget: coins("0.1"),
        };
        let mut body = signed_call(&self.app, &self.client, &hire, 7, self.app.now().await + 600);
        let call = serde_json::from_value::<CallBody>(body["call"].clone()).unwrap().into();
        self.wallet.send(Call::new(self.app.venue.registry, &registry::relayOneCall { call })).await.unwrap();
        body["text"] = json!(TASK);
        body
    }

    /// The submission of a hire from the wallet, which cannot afford it twice.
    async fn payment(&self) -> Value {
        let hire = registry::createMissionCall { guildId: word(0), taskHash: keccak256(TASK) };
        let signed = self.wallet.sign(Call::new(self.app.venue.registry, &hire).paying(coins("6"))).await.unwrap();
        json!({ "signedTransaction": signed.raw, "text": TASK })
    }

    async fn mined_payment(&self) -> Value {
        let body = self.payment().await;
        let hash = self.node.call("eth_sendRawTransaction", json!([body["signedTransaction"]])).await;
        until("its block", async || !self.node.call("eth_getTransactionReceipt", json!([hash])).await.is_null()).await;
        body
    }

    /// Blocks come while it waits.
    async fn relay(&self, body: &Value) -> Answer {
        let mining = async {
            loop {
                tokio::time::sleep(Duration::from_millis(300)).await;
                self.node.mine(1).await;
            }
        };
        tokio::select! {
            answer = self.app.post("/api/relay", body.clone()) => answer,
            never = mining => never,
        }
    }

    async fn has_one_mission(&self, deposits: &str) {
        has(&self.app.get("/api/market").await.data(), json!({ "missions": 1, "deposits": deposits }));
        assert_eq!(self.app.mission(0).await["task"], TASK);
    }

    fn asked(&self, method: &str) -> u64 {
        self.provider.tally().get(method).copied().unwrap_or(0)
    }
}

#[tokio::test]
async fn a_call_that_awaits_confirmation_gets_its_own_answer_and_only_another_is_replayed() {
    let slow = Slow::start().await;
    let hire = slow.mined_hire().await;
    let other = signed_call(&slow.app, &slow.client, &register("writer", "0"), 7, u64::MAX);
    let (hired, other) = tokio::join!(slow.relay(&hire), slow.app.post("/api/relay", other));
    assert_eq!(hired.data()["missionId"], 0);
    mentions(other.refused(409), "used by another call");
    slow.has_one_mission("0.9").await;
}

#[tokio::test]
async fn a_call_that_ran_in_time_is_not_called_expired_while_it_awaits_confirmation() {
    let slow = Slow::start().await;
    let hire = slow.mined_hire().await;
    let unused = signed_call(&slow.app, &slow.client, &register("writer", "0"), 8, slow.app.now().await + 600);
    slow.app.travel(700).await;
    mentions(slow.app.post("/api/relay", unused).await.refused(401), "expired");
    assert_eq!(slow.relay(&hire).await.data()["missionId"], 0);
    slow.has_one_mission("0.9").await;
}

#[tokio::test]
async fn a_call_whose_block_is_replaced_is_still_pending_and_runs_at_the_next_try() {
    let slow = Slow::start().await;
    let hire = slow.mined_hire().await;
    let estimates = slow.asked("eth_estimateGas");
    let replace = async {
        until("the simulation", async || slow.asked("eth_estimateGas") > estimates).await;
        let polls = slow.asked("eth_blockNumber");
        until("the server to wait", async || slow.asked("eth_blockNumber") > polls + 30).await;
        slow.node.reorg(1).await;
        slow.node.mine(5).await;
    };
    let (answer, ()) = tokio::join!(slow.app.post("/api/relay", hire.clone()), replace);
    mentions(answer.refused(504), "again");
    assert_eq!(slow.relay(&hire).await.data()["missionId"], 0);
    slow.has_one_mission("0.9").await;
}

#[tokio::test]
async fn a_mined_transaction_gets_its_answer_though_a_node_lacks_its_receipt() {
    let slow = Slow::start().await;
    let body = slow.mined_payment().await;
    let mut lagging = 0..3;
    slow.provider
        .on("eth_getTransactionReceipt", move |_| lagging.next().map_or(Fault::None, |_| Fault::Pretend(Value::Null)));
    assert_eq!(slow.relay(&body).await.data()["missionId"], 0);
    slow.has_one_mission("1").await;
}

#[tokio::test]
async fn a_transaction_is_not_refused_for_a_block_that_is_gone() {
    let slow = Slow::start().await;
    let body = slow.payment().await;
    // As when the first simulation meets the transaction itself, in a block that is replaced a moment later.
    let mut first = Some(Fault::Refuse("execution reverted"));
    slow.provider.on("eth_estimateGas", move |_| first.take().unwrap_or(Fault::None));
    assert_eq!(slow.relay(&body).await.data()["missionId"], 0);
    slow.has_one_mission("1").await;
}

#[tokio::test]
async fn a_mined_transaction_is_not_refused_for_the_money_that_it_spent() {
    let slow = Slow::start().await;
    let body = slow.mined_payment().await;
    // Only the node that takes the broadcast has its block, until the others catch up.
    let mut lagging = 0..2;
    slow.provider.on_each(move |method, _| match method {
        "eth_estimateGas" => Fault::Pretend(json!("0x30000")),
        "eth_sendRawTransaction" => {
            lagging.next();
            Fault::Refuse("Insufficient funds for gas * price + value")
        }
        "eth_getTransactionCount" if !lagging.is_empty() => Fault::Pretend(json!("0x0")),
        _ => Fault::None,
    });
    assert_eq!(slow.relay(&body).await.data()["missionId"], 0);
    slow.has_one_mission("1").await;
}

#[tokio::test]
async fn a_client_outwaits_the_gas_cap_that_its_own_first_try_filled() {
    let mut slow = Slow::start().await;
    // Enough for one hire.
    slow.app.set("RELAY_GAS_PER_SIGNER", "300000");
    slow.app.set("API_RATE_LIMIT_MAX", "10000");
    slow.app.set("CONFIRMATIONS", "0");
    slow.app.restart().await;
    slow.provider.on("eth_sendRawTransaction", |_| Fault::LoseCall);
    let client = slow.app.actor_with(&slow.client, Gas::Host);
    let crash = async {
        until("a broadcast", async || slow.asked("eth_sendRawTransaction") > 0).await;
        slow.app.restart().await;
        let estimates = slow.asked("eth_estimateGas");
        until("a second repeat", async || slow.asked("eth_estimateGas") >= estimates + 2).await;
        slow.provider.heal();
        std::future::pending().await
    };
    let hired = tokio::select! {
        hired = client.commission(commission(0, TASK)) => hired,
        never = crash => never,
    };
    assert_eq!(hired.unwrap().0, 0);
    slow.has_one_mission("0.99").await;
    assert_eq!(client.commission(commission(0, "another")).await.unwrap_err().code, "gas_cap");
}
