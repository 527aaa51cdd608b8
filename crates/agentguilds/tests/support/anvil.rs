//! An outside chain.

use std::time::Duration;

use agentguilds_chain::Rpc;
use agentguilds_testbed::Proxy;
use alloy::primitives::{Address, U256};

pub struct Anvil {
    /// What the product is given: the provider's, if there is one.
    pub url: String,
    /// Straight to the node.
    pub rpc: Rpc,
    pub provider: Option<Proxy>,
    pub node: agentguilds_testbed::Anvil,
}

impl Anvil {
    pub async fn start() -> Self {
        Self::with(&[]).await
    }

    /// With flags of anvil's own.
    pub async fn with(flags: &[&str]) -> Self {
        Self::of(agentguilds_testbed::Anvil::with(flags).await)
    }

    fn of(node: agentguilds_testbed::Anvil) -> Self {
        Self { url: node.url.clone(), rpc: Rpc::http(&node.url).unwrap(), provider: None, node }
    }

    /// It passes for the real chain with that id. It makes ten blocks a second, and the newest two are not final.
    pub async fn posing_as(chain_id: u64) -> Self {
        let anvil = Self::of(
            agentguilds_testbed::Anvil::ticking(Duration::from_millis(100), &["--chain-id", &chain_id.to_string()])
                .await,
        );
        let provider = Proxy::before(&anvil.node).await.pose(2);
        Self { url: provider.url.clone(), provider: Some(provider), ..anvil }
    }

    pub async fn fund(&self, account: Address, balance: U256) {
        self.node.fund(account, balance).await;
    }
}
