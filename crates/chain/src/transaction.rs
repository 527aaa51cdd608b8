//! A call, its signed form, and its receipt.

use std::{collections::BTreeSet, time::Duration};

use alloy::{
    consensus::{SignableTransaction, Transaction, TxEip1559, TxEnvelope, transaction::SignerRecoverable},
    eips::{Decodable2718, Encodable2718},
    primitives::{Address, B256, Bytes, Log, TxKind, U64, U256, keccak256},
    sol_types::{SolCall, SolEvent},
};
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::{
    Error, Header, Network, Result, Rpc,
    fees::Offer,
    keys::Key,
    nonces::{Search, Taker},
};

/// Nodes drop transactions without a word, so one that is not mined is offered again this often.
pub(crate) const REBROADCAST: Duration = Duration::from_secs(2);

/// What to do on chain, apart from who does it and at what fee.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub to: TxKind,
    pub data: Bytes,
    pub value: U256,
}

impl Call {
    pub fn new(contract: Address, call: &impl SolCall) -> Self {
        Self { to: contract.into(), data: call.abi_encode().into(), value: U256::ZERO }
    }

    pub fn transfer(to: Address, value: U256) -> Self {
        Self { to: to.into(), data: Bytes::new(), value }
    }

    pub fn deploy(code: Bytes) -> Self {
        Self { to: TxKind::Create, data: code, value: U256::ZERO }
    }

    pub fn paying(self, value: U256) -> Self {
        Self { value, ..self }
    }

    /// The most that this call can take from its sender.
    pub(crate) fn cost(&self, gas_limit: u64, max_fee: u128) -> U256 {
        self.value.saturating_add(U256::from(gas_limit) * U256::from(max_fee))
    }
}

/// A transaction ready to broadcast.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SignedTransaction {
    pub from: Address,
    pub call: Call,
    pub nonce: u64,
    pub hash: B256,
    pub raw: Bytes,
}

impl SignedTransaction {
    pub(crate) fn sign(key: &Key, chain_id: u64, call: Call, gas_limit: u64, nonce: u64, fees: Offer) -> Self {
        let transaction = TxEip1559 {
            chain_id,
            nonce,
            gas_limit,
            max_fee_per_gas: fees.max_fee,
            max_priority_fee_per_gas: fees.tip,
            to: call.to,
            value: call.value,
            input: call.data.clone(),
            access_list: Default::default(),
        };
        let signature = crate::keys::sign(key, transaction.signature_hash());
        let raw = Bytes::from(TxEnvelope::from(transaction.into_signed(signature)).encoded_2718());
        Self { from: key.address(), call, nonce, hash: keccak256(&raw), raw }
    }

    /// Reads a transaction that someone else signed.
    pub fn decode(raw: Bytes) -> Option<Self> {
        let envelope = TxEnvelope::decode_2718_exact(&raw).ok()?;
        let call = Call { to: envelope.kind(), data: envelope.input().clone(), value: envelope.value() };
        Some(Self { from: envelope.recover_signer().ok()?, call, nonce: envelope.nonce(), hash: *envelope.hash(), raw })
    }

    /// The most that it offers for gas, and the tip within that.
    pub(crate) fn fees(&self) -> Option<Offer> {
        let envelope = TxEnvelope::decode_2718_exact(&self.raw).ok()?;
        Some(Offer { max_fee: envelope.max_fee_per_gas(), tip: envelope.priority_fee_or_price() })
    }

    /// Whether the chain would mine it as things stand, given the `gas` that simulation found it to need.
    pub async fn is_ready(&self, rpc: &Rpc, network: &Network, gas: u64) -> Result<bool> {
        let standing = rpc.standing(self.from, "pending").await?;
        Ok(TxEnvelope::decode_2718_exact(&self.raw).is_ok_and(|envelope| {
            (envelope.chain_id(), self.nonce) == (Some(network.chain_id), standing.nonce)
                && envelope.gas_limit() >= gas
                && envelope.max_fee_per_gas() >= standing.rates.price
                && self.call.cost(envelope.gas_limit(), envelope.max_fee_per_gas()) <= standing.balance
        }))
    }

    /// The gas that it needs. None if it fails simulation and its nonce is used: [`submit`](Self::submit) says by what.
    pub async fn rehearse(&self, rpc: &Rpc, network: &Network) -> Result<Option<u64>> {
        self.unless_spent(rpc, network, || rpc.estimate(self.from, &self.call)).await
    }

    /// A transaction that has run is refused for its own effects, so a refusal counts only while its nonce is free. The
    /// node that says so may lag, or have just replaced the block, so both are asked again a moment later.
    async fn unless_spent<T, F: Future<Output = Result<T>>>(
        &self,
        rpc: &Rpc,
        network: &Network,
        attempt: impl Fn() -> F,
    ) -> Result<Option<T>> {
        let mut is_last = network.reorg_depth == 0;
        loop {
            let refusal = match attempt().await {
                Err(refusal @ (Error::Reverted(_) | Error::Refused(_) | Error::Underfunded { .. })) => refusal,
                outcome => return outcome.map(Some),
            };
            let mined = rpc.nonce_at(self.from, rpc.newest().await?).await?;
            if mined.max(rpc.nonce(self.from, "pending").await?) > self.nonce {
                return Ok(None);
            }
            if std::mem::replace(&mut is_last, true) {
                return Err(refusal);
            }
            tokio::time::sleep(network.poll_interval).await;
        }
    }

    /// Broadcasts it, and waits for it to succeed. Doing so again gives the same receipt.
    ///
    /// It reports a lost nonce, on which callers sign anew, only when a confirmed block shows who took it.
    pub async fn submit(&self, rpc: &Rpc, network: &Network) -> Result<Receipt> {
        let raw = [(self.raw.clone(),)];
        let mut search = Search::new(self.from, self.nonce, rpc.block_number().await?);
        // It may have arrived though the answer did not, so only a plain refusal ends the wait.
        let offer = || async {
            match rpc.broadcast(&raw).await.and_then(|mut answers| answers.remove(0)) {
                Err(Error::Refused(reason)) if !is_about_its_nonce(&reason) => return Err(Error::Refused(reason)),
                Err(refusal @ Error::ReadOnly(_)) => return Err(refusal),
                Err(error) => tracing::debug!(%error, hash = %self.hash, "broadcast was not acknowledged"),
                Ok(_) => {}
            }
            Ok(())
        };
        self.unless_spent(rpc, network, offer).await?;
        let (deadline, mut offered) = (Instant::now() + network.patience(), Instant::now());
        while Instant::now() < deadline {
            match self.confirmed(rpc, network, &mut search).await {
                Ok(Some(receipt)) => return self.outcome(rpc, receipt).await,
                Ok(None) => {}
                Err(lost @ Error::NonceTaken) => return Err(lost),
                Err(error) => tracing::debug!(%error, hash = %self.hash, "could not read the receipt"),
            }
            if offered.elapsed() >= REBROADCAST {
                rpc.spread(&raw);
                if let Err(error) = rpc.broadcast(&raw).await {
                    tracing::debug!(%error, hash = %self.hash, "a repeated broadcast did not arrive");
                }
                offered = Instant::now();
            }
            tokio::time::sleep(network.poll_interval).await;
        }
        Err(Error::Pending(self.hash))
    }

    async fn confirmed(&self, rpc: &Rpc, network: &Network, search: &mut Search) -> Result<Option<Receipt>> {
        let (_, confirmed) = network.confirmed(rpc).await?;
        let Some(receipt) = rpc.receipt(self.hash).await? else {
            let is_used = rpc.nonce(self.from, "latest").await? > self.nonce;
            let lost = is_used && matches!(search.look(rpc, &[self.hash], confirmed).await?, Taker::Other);
            return if lost { Err(Error::NonceTaken) } else { Ok(None) };
        };
        if network.development && network.confirmations == 0 {
            return Ok(Some(receipt));
        }
        let is_sure = receipt.block_number <= confirmed && Receipt::are_canonical(rpc, &[&receipt]).await?;
        Ok(is_sure.then_some(receipt))
    }

    /// Turns a failed receipt into its reason. Receipts carry none, so the call is simulated again.
    pub(crate) async fn outcome(&self, rpc: &Rpc, receipt: Receipt) -> Result<Receipt> {
        if receipt.status {
            return Ok(receipt);
        }
        match rpc.estimate(self.from, &self.call).await {
            Err(reason @ Error::Reverted(_)) => Err(reason),
            _ => Err(Error::Failed(self.hash)),
        }
    }
}

/// Whether a node refused a transaction because it has it, or has another in its place.
pub(crate) fn is_about_its_nonce(refusal: &str) -> bool {
    let refusal = refusal.to_lowercase();
    ["already", "nonce too low", "replacement", "existing transaction"].iter().any(|phrase| refusal.contains(phrase))
}

/// What a mined transaction did.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    pub transaction_hash: B256,
    #[serde(with = "alloy::serde::quantity")]
    pub block_number: u64,
    pub block_hash: B256,
    #[serde(with = "alloy::serde::quantity")]
    pub status: bool,
    #[serde(with = "alloy::serde::quantity")]
    pub gas_used: u64,
    pub contract_address: Option<Address>,
    pub logs: Vec<Log>,
}

impl Receipt {
    /// Whether the blocks of `receipts` are on the chain. A node may answer from a branch that has been dropped.
    pub(crate) async fn are_canonical(rpc: &Rpc, receipts: &[&Self]) -> Result<bool> {
        let blocks: BTreeSet<_> = receipts.iter().map(|receipt| (receipt.block_number, receipt.block_hash)).collect();
        let params: Vec<_> = blocks.iter().map(|(number, _)| (U64::from(*number), false)).collect();
        let headers = rpc.each::<Option<Header>, _>("eth_getBlockByNumber", &params).await?;
        let found = |header: Result<Option<Header>>| Some(header.ok()??.hash);
        Ok(headers.into_iter().map(found).eq(blocks.into_iter().map(|(_, hash)| Some(hash))))
    }

    /// The events of type `E` that `contract` emitted.
    pub fn events<E: SolEvent>(&self, contract: Address) -> impl Iterator<Item = E> {
        let ours = move |log: &&Log| log.address == contract && log.topics().first() == Some(&E::SIGNATURE_HASH);
        self.logs.iter().filter(ours).filter_map(|log| E::decode_log_data(&log.data).ok())
    }
}
