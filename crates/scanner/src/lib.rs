//! Evidence about a token, from its bytecode and from trying it out.
//!
//! Each function is run symbolically, to find who is privileged and what they can do. A sandbox on revm then has a
//! holder trade, lets each insider use each power, and has the holder try again. `docs/scanner.md` has the rules.

mod analysis;
mod erc20;
pub mod eval;
mod file;
mod holders;
mod limits;
mod outline;
mod proxy;
mod report;
mod sandbox;
mod scan;
mod specimens;
mod symbolic;
mod text;
mod trial;
mod verdict;

use std::time::Instant;

use agentguilds_chain::{Error, Rpc};
use alloy::primitives::{Address, B256, keccak256};

pub use file::{FileError, read_code};
pub use outline::isolate;
pub use report::{
    Basis, Controller, Finding, Gap, Holder, Holders, Kind, Override, Report, Severity, Step, Token, Trade, Trading,
};
use sandbox::{Remote, World};
pub use specimens::{specimen, specimen_runtime};
pub use verdict::{Verdict, judge};

/// Scans runtime bytecode on synthesised state. It computes for up to a few seconds: keep it off async threads.
pub fn scan_code(code: &[u8]) -> Report {
    scan::scan(&World::bare(code, Instant::now() + limits::TIME)).expect("only a chain can fail a scan")
}

/// Scans the token at `address` on the newest block's state. It fails only if the chain does.
pub async fn scan_address(rpc: &Rpc, address: Address) -> Result<Report, Error> {
    on_chain(rpc, address, scan::scan).await
}

/// A hash that changes when the code at `address` does, or the code that it delegates to. It is cheap beside a scan.
pub async fn fingerprint(rpc: &Rpc, address: Address) -> Result<B256, Error> {
    on_chain(rpc, address, |world| {
        let layers = proxy::follow(world);
        let codes = layers.shells.iter().map(|shell| &shell.code).chain(&layers.code);
        let hashes: Vec<_> = codes.flat_map(keccak256).collect();
        world.failure().map_or(Ok(keccak256(hashes)), Err)
    })
    .await
}

async fn on_chain<T: Send + 'static>(
    rpc: &Rpc,
    address: Address,
    work: fn(&World) -> Result<T, Error>,
) -> Result<T, Error> {
    let remote = Remote::newest(rpc).await?;
    let task =
        tokio::task::spawn_blocking(move || work(&World::on_chain(address, remote, Instant::now() + limits::TIME)));
    task.await
        .map_err(|error| error.try_into_panic().map_or(Error::Stopped, |panic| std::panic::resume_unwind(panic)))?
}
