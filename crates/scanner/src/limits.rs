//! Every number that bounds a scan. `docs/scanner.md` states them for users.

use std::time::Duration;

/// Monad's limit on a contract's size, the largest among the chains served.
pub const CODE_BYTES: usize = 128 * 1024;
/// A file of hex. Compiler artefacts with their syntax trees fit.
pub const FILE_BYTES: u64 = 16 * 1024 * 1024;
pub const FUNCTIONS: usize = 400;
/// Above this many functions evmole is not asked for the storage layout, which can take 5 MB for each.
pub const LAYOUT_FUNCTIONS: usize = 40;
/// The part of [`TIME`] that evmole may take.
pub const OUTLINE_TIME: Duration = Duration::from_secs(2);
/// The memory of the process that it runs in, and all that this may answer.
#[cfg(unix)]
pub const OUTLINE_MEMORY: u64 = 64 << 20;
pub const OUTLINE_BYTES: u64 = 4 << 20;

/// Instructions followed symbolically in one function, and in all.
pub const FUNCTION_STEPS: usize = 1_500_000;
pub const STEPS: usize = 8_000_000;
/// Stretches of code between branches in one function, and in all.
pub const FUNCTION_NODES: usize = 30_000;
pub const NODES: usize = 150_000;
/// Conditions that are each tested for being the only way to some point.
pub const GUARDS: usize = 32;
/// Distinct symbolic values.
pub const TERMS: usize = 300_000;

/// Gas in one simulated call, and in all.
pub const CALL_GAS: u64 = 5_000_000;
pub const GAS: u64 = 1_500_000_000;
/// The counts above make a scan repeatable. This stops one that a slow machine or odd code makes long all the same.
pub const TIME: Duration = Duration::from_secs(4);

/// Slots and accounts fetched from a chain, and the time allowed for waiting on it.
pub const FETCHES: usize = 5_000;
pub const CHAIN_TIME: Duration = Duration::from_secs(40);
/// Proxies in front of one another.
pub const PROXY_DEPTH: usize = 4;
/// Requests for transfer logs, the logs read, and the accounts whose balance is then asked for.
pub const LOG_REQUESTS: usize = 16;
pub const LOGS: usize = 50_000;
pub const HOLDER_CANDIDATES: usize = 40;
/// Addresses asked whether they are a pair, and pairs traded through.
pub const PAIR_CANDIDATES: usize = 32;
pub const PAIRS: usize = 3;

/// What a report holds.
pub const FINDINGS_PER_KIND: usize = 8;
pub const TEXT_CHARS: usize = 64;
