//! A market on anvil that passes for a real chain: deploying, keys, the owner, providers, and a v4 registry.

// The market's own tests use the rest.
#[allow(dead_code)]
#[path = "../market/pattern.rs"]
mod pattern;
#[allow(dead_code)]
#[path = "../market/scene.rs"]
mod scene;
#[path = "../support/mod.rs"]
mod support;

mod deploying;
mod keys;
mod outposts;
mod owning;
mod retries;
mod serving;
mod v4;
mod yard;
