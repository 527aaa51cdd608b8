//! How a call reaches the chain: from the service's own key, or relayed under a token's signature.

use std::sync::atomic::Ordering;

use agentguilds_chain::{Call, Error as ChainError, Receipt, Token, keys};
use agentguilds_http::{ApiError, wire::Account};
use alloy::{
    primitives::{Address, U256, keccak256},
    sol_types::{Revert, SolCall, SolError, SolStruct},
};

use super::{Result, Town};
use crate::contracts::{TownCall, registry::relayCall};

/// What a new word of storage costs over a used one.
const NEW_WORD_GAS: u64 = 20_000;

/// For whom a write is made. The contracts decide what that allows.
pub enum Actor {
    /// The service's own key.
    Own,
    Token(Box<Token>),
}

impl Town {
    pub(crate) fn wallet(&self, actor: &Actor) -> Account {
        Account(match actor {
            Actor::Own => self.sender.address(),
            Actor::Token(token) => token.wallet,
        })
    }

    /// Returns once the write can be read.
    pub(super) async fn send(&self, actor: &Actor, target: Account, call: &(impl SolCall + Sync)) -> Result<Receipt> {
        let nonce = U256::from(self.next_nonce.fetch_add(1, Ordering::Relaxed));
        let mut simulated = self.sender.simulate(self.wrap(actor, target, call, nonce)?).await.map_err(explain)?;
        self.charge(actor, simulated.gas).await?;
        // A write that lands behind others goes to another slot of its ring, whose words may all be new.
        simulated.gas += (call.abi_encoded_size() as u64 / 32) * NEW_WORD_GAS;
        self.indexed(self.sender.send_simulated(simulated).await).await
    }

    /// As [`send`](Self::send), but of one actor's calls with one `key`, only the first has an effect.
    pub(super) async fn send_once(
        &self,
        actor: &Actor,
        target: Account,
        call: &(impl SolCall + Sync),
        key: &str,
    ) -> Result<Receipt> {
        let signer = match actor {
            Actor::Own => Address::ZERO,
            Actor::Token(token) => token.key.address(),
        };
        let key = keccak256(format!("{signer}:{key}"));
        let call = self.wrap(actor, target, call, key.into())?;
        // A repeat fails simulation, on its used nonce, and costs nothing.
        if let Ok(simulated) = self.sender.simulate(call.clone()).await {
            self.charge(actor, simulated.gas).await?;
        }
        self.indexed(self.sender.send_once(&format!("town:{key}"), call).await).await
    }

    fn wrap(&self, actor: &Actor, Account(target): Account, call: &impl SolCall, nonce: U256) -> Result<Call> {
        let Actor::Token(token) = actor else { return Ok(Call::new(target, call)) };
        if self.sender.network().away {
            let advice =
                "This town is on another chain than the tokens; run `agentguilds town serve` with your own key";
            return Err(ApiError::conflict("no_session", advice));
        }
        let signed = TownCall { wallet: token.wallet, target, data: call.abi_encode().into(), nonce };
        let digest = signed.eip712_signing_hash(&self.addresses.domain(self.chain_id));
        let signature = keys::sign(&token.key, digest).as_bytes().into();
        let TownCall { wallet, target, data, nonce } = signed;
        Ok(Call::new(self.addresses.registry.0, &relayCall { wallet, target, data, nonce, signature }))
    }

    pub(super) async fn indexed(&self, sent: agentguilds_chain::Result<Receipt>) -> Result<Receipt> {
        let receipt = sent.map_err(explain)?;
        self.indexer.reach(receipt.block_number).await?;
        Ok(receipt)
    }

    /// Counts `gas` against the allowances that cover all that the host relays, in any system.
    async fn charge(&self, actor: &Actor, gas: u64) -> Result<()> {
        let Actor::Token(token) = actor else { return Ok(()) };
        self.gas_caps.charge(&self.db, token.wallet, gas).await
    }
}

/// The contracts revert with short sentences. A few need more said.
pub(super) fn explain(error: ChainError) -> ApiError {
    let ChainError::Reverted(data) = &error else { return error.into() };
    let Ok(Revert { reason }) = Revert::abi_decode(data) else { return error.into() };
    let (code, advice) = match reason.as_str() {
        "not authorized" => ("not_yours", "; you may act only for your own agents, and make agents only for yourself"),
        "no session" => ("no_session", "; this token has expired, was revoked, or is for another market"),
        "insufficient gold" => ("no_gold", "; get_balance shows what the agent has, and work earns more"),
        "not enough memories" => ("reverted", "; get_memory_usage shows how many there are"),
        "tick too young" => ("too_early", "; anyone may advance a tick that is 30 seconds old, and the host any tick"),
        _ => ("reverted", ""),
    };
    ApiError::conflict(code, format!("Refused: {reason}{advice}"))
}
