//! The one service behind every door to the guild system.

mod announce;
mod chat;
mod coordinator;
mod feeds;
mod hiring;
mod keeper;
mod matching;
mod projection;
mod reading;
mod relay;
mod repeats;

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use agentguilds_chain::{
    Call, Network, Receipt, Rpc,
    indexer::{Indexer, Progress},
    sender::Sender,
};
use agentguilds_http::{ApiError, admin::AdminKey, gas::GasCaps};
use agentguilds_store::{Batch, Db};
use alloy::{primitives::Address, sol_types::SolCall};
use axum::extract::FromRef;
use parking_lot::Mutex;
use tokio::sync::mpsc;

use crate::{ledger::Ledger, queries, revert::explain, texts::Text, views::Explorer};
pub use chat::ChatModel;
pub(crate) use coordinator::{Order, V4Result};
pub use hiring::{Broker, Hiring};
use projection::GuildProjection;

/// What a market is made from.
pub struct Setup {
    pub db: Db,
    pub rpc: Rpc,
    pub network: Network,
    pub registry: Address,
    pub first_block: u64,
    /// The coordinator's key.
    pub sender: Sender,
    pub admin: AdminKey,
    pub explorer: Explorer,
    pub gas_caps: GasCaps,
    /// The gas a day for timed exits that earn the host nothing. Zero is no limit.
    pub keeper_gas: u64,
    /// The registry is the v4 contract itself.
    pub v4: bool,
    /// Without one, the coordinator reads messages by keywords.
    pub chat_model: Option<ChatModel>,
}

/// A handle to the service, cheap to clone.
#[derive(Clone)]
pub struct Market(Arc<Inner>);

pub struct Inner {
    pub(crate) db: Db,
    pub(crate) registry: Address,
    pub(crate) explorer: Explorer,
    pub(crate) network: Network,
    rpc: Rpc,
    sender: Sender,
    indexer: Indexer,
    admin: AdminKey,
    gas_caps: GasCaps,
    relay_queue: mpsc::Sender<relay::Queued>,
    /// Missions for which a v4 result is on its way to the chain.
    delivering: Mutex<HashSet<u64>>,
    chat_model: Option<ChatModel>,
    /// Guilds that cannot work, each with what to do about it.
    unavailable: Mutex<BTreeMap<u64, String>>,
}

impl std::ops::Deref for Market {
    type Target = Inner;

    fn deref(&self) -> &Inner {
        &self.0
    }
}

impl Market {
    /// Returns the handle and the task that indexes the chain, batches signed calls and takes timed exits.
    pub fn open(setup: Setup) -> (Self, impl Future<Output = ()>) {
        let Setup { db, rpc, network, registry, first_block, explorer, .. } = &setup;
        let (mut ledger, keeper_gas) = (Ledger::new(Some(db.clone())), setup.keeper_gas);
        ledger.v4 = setup.v4.then(|| rpc.clone());
        let projection = GuildProjection { ledger, db: db.clone(), explorer: explorer.clone() };
        let (indexer, indexing) =
            Indexer::open(projection, vec![*registry], *first_block, rpc.clone(), network.clone(), db.clone());
        let (relay_queue, queued) = mpsc::channel(1024);
        let market = Self::assemble(setup, indexer, relay_queue);
        let (relayer, keeper) = (market.clone(), market.clone());
        (market, async move {
            tokio::join!(indexing, relayer.batch_calls(queued), keeper.keep_deadlines(keeper_gas));
        })
    }

    /// A market for reading only, beside another server that has opened it. The task follows that server's index.
    pub fn watch(setup: Setup) -> (Self, impl Future<Output = ()>) {
        let (indexer, watching) =
            Indexer::watch::<GuildProjection>(setup.rpc.clone(), setup.network.clone(), setup.db.clone());
        (Self::assemble(setup, indexer, mpsc::channel(1).0), watching)
    }

    fn assemble(setup: Setup, indexer: Indexer, relay_queue: mpsc::Sender<relay::Queued>) -> Self {
        let Setup { db, rpc, network, registry, sender, admin, explorer, gas_caps, chat_model, .. } = setup;
        Self(Arc::new(Inner {
            db,
            registry,
            explorer,
            network,
            rpc,
            sender,
            indexer,
            admin,
            gas_caps,
            relay_queue,
            delivering: Mutex::default(),
            chat_model,
            unavailable: Mutex::default(),
        }))
    }

    pub fn progress(&self) -> Progress {
        self.indexer.progress()
    }

    /// Returns once everything confirmed so far can be read, and newer blocks too if they are confirmed promptly.
    pub async fn catch_up(&self) -> Result<(), ApiError> {
        Ok(self.indexer.catch_up().await?)
    }

    /// The writes that drop what has grown stale.
    pub fn housekeeping() -> Batch {
        queries::prune_presence().into()
    }

    pub(crate) fn call(&self, call: &impl SolCall) -> Call {
        Call::new(self.registry, call)
    }

    /// Waits until the tables show what a transaction did.
    async fn indexed(&self, sent: agentguilds_chain::Result<Receipt>) -> Result<Receipt, ApiError> {
        let receipt = sent.map_err(explain)?;
        self.indexer.reach(receipt.block_number).await?;
        Ok(receipt)
    }

    /// Counts `gas` against what the host spends on `signer`.
    async fn charge(&self, signer: Address, gas: u64) -> Result<(), ApiError> {
        self.gas_caps.charge(&self.db, signer, gas).await
    }

    async fn store(&self, text: Option<&Text>) -> Result<(), ApiError> {
        let Some(text) = text else { return Ok(()) };
        let mut batch = Batch::new();
        batch.put([text]);
        Ok(self.db.commit(batch).await?)
    }
}

impl FromRef<Market> for Db {
    fn from_ref(market: &Market) -> Self {
        market.db.clone()
    }
}

impl FromRef<Market> for AdminKey {
    fn from_ref(market: &Market) -> Self {
        market.admin
    }
}
