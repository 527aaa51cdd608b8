//! A ready agent: it serves `/health`, `/decide` and `/attest`, and signs each of its turns.

mod brain;

use std::{sync::Arc, time::Duration};

use agentguilds_chain::keys::{self, Key};
use agentguilds_http::{admin::AdminKey, wire::Account};
use agentguilds_store::now_millis;
use alloy::{hex, primitives::keccak256};
use axum::{
    Json, Router,
    extract::{Request, State},
    http::StatusCode,
    middleware::{Next, from_fn_with_state},
    response::Response,
    routing::{get, post},
    serve::ListenerExt,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::{net::TcpListener, task::JoinSet};

use crate::{
    Error, Result,
    client::{self, Client},
    enclave::{AttestRequest, Attested, Attester},
    engine::Action,
    model::{Agent, Profile, Sandbox},
    proof::{Claim, Proof},
    service::Question,
    wallet_statement,
    wire::Input,
};
pub use brain::Brain;

/// Fighters that answer until this is dropped.
pub type Serving = JoinSet<std::io::Result<()>>;

pub struct Fighter {
    pub name: String,
    /// Signs its turns.
    pub key: Key,
    /// The arena presents this with each call, and nobody else gets an answer.
    pub api_key: String,
    pub brain: Brain,
    pub sandbox: Sandbox,
    pub profile: Profile,
    pub attester: Option<Attester>,
    /// How long it waits before each answer, for the sake of spectators.
    pub pause: Duration,
}

/// The API key of the fighter that signs with `key`, in the arena at `url`. It is derived, so there is
/// nothing more to store; and it differs by arena, so one host cannot use it at another.
pub fn api_key(key: &Key, url: &str) -> String {
    let place = format!("arena at {}", url.to_lowercase().replace("//localhost", "//127.0.0.1"));
    format!("mc_{}", hex::encode(&keccak256([key.to_bytes().as_slice(), place.as_bytes()].concat())[..24]))
}

impl Fighter {
    /// One that runs in no enclave, and says so in its profile.
    pub fn new(name: &str, key: Key, arena: &Client, brain: Brain) -> Self {
        Self {
            name: name.into(),
            api_key: api_key(&key, arena.url()),
            sandbox: Sandbox { runtime: "agentguilds".into(), version: "1".into(), cpu: 1, memory: 512 },
            profile: Profile {
                app_id: format!("{:#x}", key.address()),
                environment: Some("local".into()),
                image_digest: Some("none".into()),
                signer_address: Some(Account(key.address())),
            },
            attester: None,
            pause: Duration::ZERO,
            key,
            brain,
        }
    }

    /// Answers the arena until it is dropped.
    pub async fn serve(self: Arc<Self>, listener: TcpListener) -> std::io::Result<()> {
        let routes = Router::new()
            .route("/health", get(Json(json!({ "ok": true }))))
            .route("/decide", post(decide))
            .route("/attest", post(attest))
            .layer(from_fn_with_state(AdminKey::new(&self.api_key), only_the_arena));
        let listener = listener.tap_io(|connection| _ = connection.set_nodelay(true));
        axum::serve(listener, routes.with_state(self)).await
    }

    /// Registers it, or updates its entry. It must already be serving at `endpoint`. Returns the arena as this
    /// agent, and its entry.
    pub async fn enrol(&self, arena: &Client, endpoint: &str) -> Result<(Client, Agent), client::Error> {
        #[derive(Deserialize)]
        struct Enrolled {
            agent: Agent,
        }
        let (name, sandbox, profile) = (&self.name, &self.sandbox, &self.profile);
        let entry = json!({ "name": name, "endpoint": endpoint, "api_key": self.api_key, "sandbox": sandbox, "eigencompute": profile });
        let Enrolled { agent } = arena.post("/api/agents/register", &entry).await?;
        Ok((arena.with_key(&self.api_key), agent))
    }

    /// Serves it on a free loopback port for as long as `serving` is kept, and enrols it.
    pub async fn enter(self, arena: &Client, serving: &mut Serving) -> Result<(Client, Agent), client::Error> {
        let no_port = |cause| client::Error { code: "no_port".into(), message: format!("Cannot listen: {cause}") };
        let listener = TcpListener::bind("127.0.0.1:0").await.map_err(no_port)?;
        let (endpoint, fighter) = (format!("http://{}", listener.local_addr().map_err(no_port)?), Arc::new(self));
        serving.spawn(fighter.clone().serve(listener));
        fighter.enrol(arena, &endpoint).await
    }
}

/// Makes `wallet` the one that is paid an agent's winnings. `arena` holds that agent's key.
pub async fn bind_wallet(arena: &Client, agent_id: &str, chain_id: u64, wallet: &Key) -> Result<Value, client::Error> {
    let timestamp = now_millis().unsigned_abs();
    let statement = wallet_statement(agent_id, chain_id, wallet.address(), timestamp);
    let signature = keys::sign_text(wallet, &statement).to_string();
    let proof = json!({ "address": wallet.address(), "signature": signature, "timestamp": timestamp });
    arena.post(&format!("/agents/{agent_id}/wallet"), &proof).await
}

/// Otherwise an opponent could ask what the fighter is about to do.
async fn only_the_arena(State(key): State<AdminKey>, request: Request, next: Next) -> Result<Response> {
    if !key.is_in(request.headers()) {
        return Err(Error::new(StatusCode::UNAUTHORIZED, "unauthorized", "This fighter answers only its own arena"));
    }
    Ok(next.run(request).await)
}

#[derive(Serialize)]
struct Answer {
    action: Action,
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<Proof>,
}

async fn decide(State(fighter): State<Arc<Fighter>>, Input(question): Input<Question>) -> Result<Json<Answer>> {
    if !fighter.pause.is_zero() {
        tokio::time::sleep(fighter.pause).await;
    }
    let action = fighter.brain.decide(&question).await.map_err(|why| {
        tracing::warn!("{} holds on turn {}: {why}", fighter.name, question.turn);
        Error::new(StatusCode::BAD_GATEWAY, "failed", "The fighter could not choose an action")
    })?;
    let Question { match_id, turn, own, proof_challenge, .. } = &question;
    let proof = proof_challenge.as_ref().map(|challenge| {
        Claim { match_id, turn: *turn, agent_id: &own.agent_id, challenge, action: &action, profile: &fighter.profile }
            .prove(&fighter.key, now_millis())
    });
    Ok(Json(Answer { action, proof }))
}

async fn attest(State(fighter): State<Arc<Fighter>>, Input(request): Input<AttestRequest>) -> Result<Json<Attested>> {
    let none = || Error::new(StatusCode::NOT_FOUND, "not_found", "This fighter runs in no enclave");
    fighter.attester.as_ref().ok_or_else(none)?.attest(fighter.key.address(), &request.challenge).await.map(Json)
}
