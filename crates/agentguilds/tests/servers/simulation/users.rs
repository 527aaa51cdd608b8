//! Half are v4 clients, whose every request lands on another server. The rest sign calls for one server to
//! relay, and a third of those pay from a wallet of their own.

use std::{cell::Cell, time::Duration};

use agentguilds_chain::{Call, Wallet, keys::Key};
use agentguilds_contracts::registry;
use agentguilds_guild::{
    client::{self, Actor, Api, Gas, Venue, Words},
    views::Relayed,
};
use agentguilds_store::now_millis;
use alloy::primitives::{Address, U256, keccak256};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::stage::Stage;
use crate::support::{ADMIN_KEY, Answer, coins, commission, signed_body};

/// Create, claim, deliver and rate.
pub const STEPS: u64 = 4;
/// For one step, which may meet several calamities in a row.
const DEADLINE: Duration = Duration::from_secs(600);
const PAUSE: Duration = Duration::from_millis(500);

pub struct Users {
    pub venue: Venue,
    pub urls: [String; 3],
    client: Key,
    /// One for each sixth mission. None can afford its mission twice, so a repeat fails simulation.
    wallets: Vec<Wallet>,
    /// A v4 agent and a verified one. They pay no gas, and end their setup with nothing.
    agents: [Key; 2],
    apis: std::cell::OnceCell<[Api; 3]>,
    http: reqwest::Client,
}

impl Users {
    /// Makes a guild, its agents and the client's deposit, straight on the chain.
    pub async fn gather(stage: &Stage, missions: u64) -> Self {
        let registry = stage.deployment["contracts"]["guildRegistry"].as_str().unwrap().parse().unwrap();
        let venue = Venue::direct(&stage.sound.url, registry, 0).await.unwrap();
        let funded = async |key: &Key| {
            stage.anvil.fund(key.address(), coins("1000000")).await;
            Actor::new(key.clone(), venue.clone(), None, Gas::Own)
        };
        let (client, agents) = (Key::random(), [Key::random(), Key::random()]);
        let founder = funded(&Key::random()).await;
        founder.act(&registry::createGuildCall { name: "Poets".into(), category: "meme".into() }).await.unwrap();
        let deposit = registry::depositForCall { user: client.address() };
        founder.act_with(&deposit, coins("0.02") * U256::from(missions), None).await.unwrap();
        for key in &agents {
            let agent = funded(key).await;
            agent
                .act(&registry::registerAgentCall { capability: "general".into(), priceWei: U256::ZERO })
                .await
                .unwrap();
            agent.act(&registry::joinGuildCall { guildId: U256::ZERO }).await.unwrap();
            stage.anvil.fund(key.address(), U256::ZERO).await;
        }
        let wallets: Vec<_> =
            (0..missions / 6).map(|_| Wallet::new(Key::random(), venue.rpc.clone(), venue.network.clone())).collect();
        for wallet in &wallets {
            stage.anvil.fund(wallet.address(), coins("0.019")).await;
        }
        let (urls, apis, http) = Default::default();
        Self { venue, urls, client, wallets, agents, apis, http }
    }

    pub fn agents(&self) -> impl Iterator<Item = Address> {
        self.agents.iter().map(Key::address)
    }

    /// Returns the mission's id, and the text that is both its task and its result.
    pub async fn lifecycle(&self, number: u64, steps: &Cell<u64>) -> (u64, String) {
        let text = format!("text {number}");
        let id = match number % 2 {
            0 => self.by_v4(number, &text, steps).await,
            _ => self.by_relay(number, &text, steps).await,
        };
        (id, text)
    }

    async fn by_v4(&self, number: u64, text: &str, steps: &Cell<u64>) -> u64 {
        let turn = Cell::new(number as usize);
        let post = async |action: &str, body: &dyn Fn() -> Value| {
            let attempt = async || {
                let url = format!("{}/api/{action}", self.urls[turn.replace(turn.get() + 1) % 3]);
                let request = self.http.post(url).bearer_auth(ADMIN_KEY).json(&body());
                let answer = Answer::try_of(request.header("idempotency-key", format!("{action} {text}"))).await;
                answer
                    .map_err(|error| error.to_string())
                    .and_then(|it| if it.status < 500 { Ok(it) } else { Err(it.text) })
            };
            persist(attempt).await
        };
        let order = || json!({ "guildId": 0, "task": text, "budget": "0.01" });
        let id = post("admin/create-mission", &order).await.data()["missionId"].as_u64().unwrap();
        steps.set(steps.get() + 1);
        // A v4 request has no idempotency key, so after a conflict the mission says whether an earlier one got through.
        for (action, aim) in [("claim-mission", "claimed"), ("submit-result", "paid")] {
            let params = json!({ "missionId": id, "resultData": text });
            persist(async || {
                let answer = post(action, &|| signed_body(&self.agents[0], action, params.clone(), now_millis())).await;
                assert!(matches!(answer.status, 200 | 409), "{action} {id}: {}", answer.text);
                let shows = async || self.api(number).mission(id).await.is_ok_and(|it| json!(it.facts.status) == aim);
                if answer.status == 200 || shows().await { Ok(()) } else { Err(answer.text) }
            })
            .await;
            steps.set(steps.get() + 1);
        }
        post("admin/rate-mission", &|| json!({ "missionId": id, "score": 5 })).await.data();
        steps.set(steps.get() + 1);
        id
    }

    async fn by_relay(&self, number: u64, text: &str, steps: &Cell<u64>) -> u64 {
        let actor = |key: &Key, step: &str| {
            Actor::new(key.clone(), self.venue.clone(), Some(self.api(number).clone()), Gas::Host)
                .once(&format!("{step} {text}"))
        };
        let (client, agent) = (&self.client, &self.agents[1]);
        let wallet = (number % 6 == 5).then(|| &self.wallets[number as usize / 6]);
        let transact = async |wallet: &Wallet, call: Call, text: Option<&str>| -> Relayed {
            let signed = persist(async || wallet.sign(call.clone()).await.map_err(|error| error.to_string())).await;
            let body = json!({ "signedTransaction": signed.raw, "text": text });
            relayed(steps, async || self.api(number).post("/api/relay", &body).await).await
        };
        let id = match wallet {
            Some(wallet) => {
                let open = registry::createMissionCall { guildId: U256::ZERO, taskHash: keccak256(text) };
                let open = Call::new(self.venue.registry, &open).paying(coins("0.01"));
                transact(wallet, open, Some(text)).await.mission_id.unwrap()
            }
            None => relayed(steps, async || actor(client, "open").commission(commission(0, text)).await).await.0,
        };
        let (mission, result) = (U256::from(id), Words::new(text, false));
        relayed(steps, async || actor(agent, "claim").act(&registry::claimMissionCall { missionId: mission }).await)
            .await;
        relayed(steps, async || actor(agent, "deliver").deliver(id, 1, &result).await).await;
        let rating = registry::rateMissionCall { missionId: mission, score: 5 };
        match wallet {
            Some(wallet) => transact(wallet, Call::new(self.venue.registry, &rating), None).await,
            None => relayed(steps, async || actor(client, "rate").act(&rating).await).await,
        };
        id
    }

    fn api(&self, number: u64) -> &Api {
        &self.apis.get_or_init(|| self.urls.each_ref().map(|url| Api::new(url).unwrap()))[number as usize % 3]
    }
}

/// Only a refusal that says to try again is tried again.
async fn relayed<T>(steps: &Cell<u64>, attempt: impl AsyncFn() -> client::Result<T>) -> T {
    let outcome = persist(async || match attempt().await {
        Err(error) if error.is_transient() => Err(error.to_string()),
        outcome => Ok(outcome.unwrap()),
    });
    let value = outcome.await;
    steps.set(steps.get() + 1);
    value
}

async fn persist<T>(attempt: impl AsyncFn() -> Result<T, String>) -> T {
    let deadline = Instant::now() + DEADLINE;
    loop {
        match attempt().await {
            Ok(value) => return value,
            Err(why) => assert!(Instant::now() < deadline, "gave up: {why}"),
        }
        sleep(PAUSE).await;
    }
}
