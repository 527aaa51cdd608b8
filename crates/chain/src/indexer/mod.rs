//! Follows contracts' logs into tables that can be dropped and rebuilt.
//!
//! Only confirmed blocks are read, which on a chain with quick finality are the final ones.
//! Each step commits its changes, its events and the cursor together. Near the head it also saves
//! the writes that undo it, which is how a reorg is taken back.

mod follower;
mod landmarks;
mod logs;
mod watcher;

use std::time::Duration;

use agentguilds_store::{Batch, Db, Sql, events::Event, facts};
use alloy::primitives::Address;
use tokio::sync::watch;

use crate::{Error, Network, Result, Rpc};
use follower::Follower;
pub use logs::{ChainLog, LogReader};

/// How long a request waits for the index to reach its block.
const PATIENCE: Duration = Duration::from_secs(30);
/// On a chain that confirms a block within this time, catching up waits for the blocks that are not yet confirmed.
const BRIEF: Duration = Duration::from_secs(2);

/// What a run of logs does to the tables.
#[derive(Default)]
pub struct Changes {
    pub apply: Batch,
    /// Reverses `apply`. It is needed only when asked for.
    pub undo: Batch,
    /// Each with its `block` set.
    pub events: Vec<Event>,
}

/// Turns logs into rows.
pub trait Projection: Send + 'static {
    const NAME: &'static str;
    /// Raising this rebuilds the tables from the chain at the next start.
    const VERSION: u32;
    /// Unless someone has lately waited for it, it reads blocks a few at a time, which spares the provider.
    const LEISURELY: bool = false;
    type Error: std::error::Error + Send + Sync + 'static;

    /// `logs` are whole blocks, in order, and follow those of the last call.
    fn project(
        &mut self,
        logs: &[ChainLog],
        undoable: bool,
    ) -> impl Future<Output = Result<Changes, Self::Error>> + Send;

    /// The writes that empty its tables.
    fn clear(&self) -> Batch;

    /// The tables no longer match what it last projected, so it must drop anything cached.
    fn forget(&mut self);
}

/// How far the index has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// Every block before this one is in the tables.
    pub next_block: u64,
    /// The newest confirmed block.
    pub head: u64,
    /// The last attempt to follow the chain failed.
    pub stalled: bool,
    /// The newest block of all.
    tip: u64,
    /// Rounds that have begun, and the latest of them that reached the head.
    started: u64,
    finished: u64,
}

impl Progress {
    /// Blocks that are known but not yet indexed.
    pub fn lag(&self) -> u64 {
        (self.head + 1).saturating_sub(self.next_block)
    }

    /// Whether the index has reached the head at least once since the start.
    pub fn has_caught_up(&self) -> bool {
        self.finished > 0
    }
}

/// A handle to a running indexer, cheap to clone.
#[derive(Clone)]
pub struct Indexer {
    progress: watch::Receiver<Progress>,
    nudge: watch::Sender<()>,
    settling: Duration,
}

impl Indexer {
    /// Returns the handle and the task that indexes `contracts` from `first_block` on.
    pub fn open<P: Projection>(
        projection: P,
        contracts: Vec<Address>,
        first_block: u64,
        rpc: Rpc,
        network: Network,
        db: Db,
    ) -> (Self, impl Future<Output = ()>) {
        let (report, progress) = watch::channel(Progress::default());
        let (nudge, nudged) = watch::channel(());
        let reader = LogReader::new(rpc.clone(), contracts, &network);
        let settling = network.settling();
        let follower = Follower { projection, reader, first_block, rpc, network, db, report, cursor: None };
        (Self { progress, nudge, settling }, follower.run(nudged))
    }

    /// For contracts that may be replaced between runs. Call it before [`open`](Self::open).
    pub async fn rebuild_if_moved<P: Projection>(db: &Db, contracts: &[Address]) -> agentguilds_store::Result<()> {
        let key = format!("followed:{}", P::NAME);
        if facts::get::<Vec<Address>>(db, &key).await?.as_deref() == Some(contracts) {
            return Ok(());
        }
        let mut batch = Batch::from(facts::set(&key, &contracts));
        batch.push(Sql::new("delete from facts where key = ").arg(follower::fact::<P>()));
        db.commit(batch).await
    }

    pub fn progress(&self) -> Progress {
        *self.progress.borrow()
    }

    /// Returns once `block`, which the caller has just seen on the chain, can be read from the tables.
    pub async fn reach(&self, block: u64) -> Result<()> {
        // The cursor alone could be past that height on a branch that has since been replaced.
        let round = self.progress().started;
        self.wait(block, |progress| progress.finished > round && progress.next_block > block).await
    }

    /// Returns once everything that the provider calls confirmed can be read from the tables, and newer blocks too if
    /// they are confirmed promptly. So what the tables lack afterwards may still be on the chain.
    pub async fn catch_up(&self) -> Result<()> {
        let Progress { started, head, .. } = self.progress();
        self.wait(head, |progress| progress.finished > started).await?;
        let Progress { tip, next_block, .. } = self.progress();
        if next_block <= tip && self.settling <= BRIEF {
            // If finality is late, what is confirmed has to do.
            tokio::time::timeout(2 * BRIEF, self.reach(tip)).await.ok();
        }
        Ok(())
    }

    async fn wait(&self, block: u64, done: impl Fn(&Progress) -> bool) -> Result<()> {
        self.nudge.send_replace(());
        let mut progress = self.progress.clone();
        match tokio::time::timeout(PATIENCE, progress.wait_for(done)).await {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(_)) => Err(Error::Stopped),
            Err(_) => Err(Error::Behind(block)),
        }
    }
}
