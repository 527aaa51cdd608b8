//! JSON-RPC, the only way that the product reaches a chain.

mod pool;
mod provider;

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use alloy::{
    eips::BlockNumberOrTag,
    network::TransactionBuilder,
    primitives::{Address, B256, Bloom, Bytes, U64, U128, U256},
    rpc::{
        client::RpcClient,
        json_rpc::{RpcRecv, RpcSend},
        types::TransactionRequest,
    },
    sol_types::SolCall,
    transports::{BoxTransport, http::reqwest},
};
use serde::Deserialize;
use tokio::sync::watch;

use crate::{Call, Error, Receipt, Result, fees::Rates};
pub use pool::Checkup;
use pool::Pool;
use provider::Provider;

const TIMEOUT: Duration = Duration::from_secs(20);
const BROADCAST: &str = "eth_sendRawTransaction";

/// The parts of a block header that the product reads.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    #[serde(with = "alloy::serde::quantity")]
    pub number: u64,
    pub hash: B256,
    pub parent_hash: B256,
    #[serde(with = "alloy::serde::quantity")]
    pub timestamp: u64,
    pub logs_bloom: Bloom,
}

/// An account and the fee market, as needed to sign for it.
pub(crate) struct Standing {
    pub nonce: u64,
    pub balance: U256,
    pub rates: Rates,
}

/// A connection to one chain, cheap to clone.
#[derive(Clone)]
pub struct Rpc {
    pool: Arc<Pool>,
    /// The one provider to ask, if it matters that several answers come from the same.
    pinned: Option<usize>,
    /// Why nothing may be sent.
    read_only: Option<&'static str>,
    blocks: Option<watch::Receiver<u64>>,
}

impl Rpc {
    /// `urls` is one URL, or several in order of preference, with commas or spaces between.
    pub fn http(urls: &str) -> Result<Self> {
        Self::http_with_timeout(urls, TIMEOUT)
    }

    pub fn http_with_timeout(urls: &str, timeout: Duration) -> Result<Self> {
        let malformed = || Error::Unreachable("its address must be a URL that starts with http:// or https://".into());
        let http = reqwest::Client::builder().timeout(timeout).build();
        let http = http.map_err(|error| Error::Unreachable(error.to_string()))?;
        let provider = |url: &str| {
            let url = reqwest::Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
            Some(Provider::new(RpcClient::new_http_with_client(http.clone(), url.clone()), Some(url)))
        };
        let providers: Option<Vec<_>> = Self::urls(urls).map(provider).collect();
        let providers = providers.filter(|providers| !providers.is_empty()).ok_or_else(malformed)?;
        Ok(Self { pool: Pool::new(providers, timeout), pinned: None, read_only: None, blocks: None })
    }

    /// The URLs in a setting.
    pub fn urls(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| c.is_whitespace() || matches!(c, ',' | '"' | '\u{feff}')).filter(|url| !url.is_empty())
    }

    /// A chain in this process. `blocks` changes with each block, which spares pollers their wait.
    pub fn local(transport: BoxTransport, blocks: watch::Receiver<u64>) -> Self {
        let pool = Pool::new(vec![Provider::new(RpcClient::new(transport, true), None)], TIMEOUT);
        Self { pool, pinned: None, read_only: None, blocks: Some(blocks) }
    }

    /// The same chain, on which every write is refused for `reason`.
    pub fn read_only(self, reason: &'static str) -> Self {
        Self { read_only: Some(reason), ..self }
    }

    /// Asks every provider for its chain and its head.
    pub async fn check(&self) -> Vec<Checkup> {
        self.pool.check(Duration::from_secs(5)).await
    }

    /// The same chain, through the one provider that is best now.
    pub(crate) fn pinned(&self) -> Self {
        Self { pinned: self.candidates().first().copied(), ..self.clone() }
    }

    /// The chain is never rolled back, so a node with a lower head than another's lags.
    pub(crate) fn expect_lag(&self) {
        self.pool.expects_lag.store(true, Ordering::Relaxed);
    }

    fn candidates(&self) -> Vec<usize> {
        self.pinned.map_or_else(|| self.pool.ranked(), |index| vec![index])
    }

    /// Returns when there may be a block after `seen`: at most `patience` from now.
    pub async fn block_after(&self, seen: u64, patience: Duration) {
        let announced = async {
            let Some(mut blocks) = self.blocks.clone() else { return false };
            blocks.wait_for(|block| *block > seen).await.is_ok()
        };
        tokio::select! {
            true = announced => {}
            () = tokio::time::sleep(patience) => {}
        }
    }

    pub async fn request<T: RpcRecv>(&self, method: &'static str, params: impl RpcSend) -> Result<T> {
        self.check_writable(method)?;
        // A development chain's own methods, such as `evm_mine`, would act twice.
        let repeatable = method.starts_with("eth_") || method.starts_with("web3_");
        self.pool.ask(self.candidates(), repeatable, move |provider| provider.one(method, params.clone())).await
    }

    /// Calls `method` once for each of `params`, in few round trips. The answers keep their order.
    pub async fn each<T: RpcRecv, P: RpcSend>(&self, method: &'static str, params: &[P]) -> Result<Vec<Result<T>>> {
        let mut answers = Vec::with_capacity(params.len());
        while answers.len() < params.len() {
            self.check_writable(method)?;
            let rest = &params[answers.len()..];
            answers.extend(self.pool.ask(self.candidates(), true, |provider| provider.some(method, rest)).await?);
        }
        Ok(answers)
    }

    fn check_writable(&self, method: &str) -> Result<()> {
        match self.read_only {
            Some(reason) if matches!(method, BROADCAST | "eth_estimateGas") => Err(Error::ReadOnly(reason)),
            _ => Ok(()),
        }
    }

    /// Gives transactions to the providers that stand by, since the first may be dropping them. Nobody waits for that.
    pub(crate) fn spread(&self, transactions: &[(Bytes,)]) {
        for index in self.candidates().into_iter().skip(1).filter(|_| !transactions.is_empty()) {
            let (other, transactions) = (Self { pinned: Some(index), ..self.clone() }, transactions.to_vec());
            tokio::spawn(async move {
                if let Err(error) = other.each::<B256, _>(BROADCAST, &transactions).await {
                    tracing::debug!(%error, provider = index + 1, "a repeated broadcast did not arrive");
                }
            });
        }
    }

    pub async fn chain_id(&self) -> Result<u64> {
        Ok(self.request::<U64>("eth_chainId", [(); 0]).await?.to())
    }

    pub async fn block_number(&self) -> Result<u64> {
        self.pool.call_the_roll();
        let head = self.request::<U64>("eth_blockNumber", [(); 0]).await?.to();
        self.pool.highest.fetch_max(head, Ordering::Relaxed);
        Ok(head)
    }

    /// The head, or a higher one that was reported earlier if the node that answered may lag.
    pub async fn newest(&self) -> Result<u64> {
        let head = self.block_number().await?;
        Ok(if self.pool.expects_lag.load(Ordering::Relaxed) { self.pool.highest.load(Ordering::Relaxed) } else { head })
    }

    pub async fn header(&self, number: u64) -> Result<Option<Header>> {
        self.request("eth_getBlockByNumber", (U64::from(number), false)).await
    }

    /// The newest block, whose timestamp is the chain's clock.
    pub async fn head(&self) -> Result<Header> {
        self.request("eth_getBlockByNumber", ("latest", false)).await
    }

    /// In Unix seconds, about the next block's. An idle chain's newest block is old, and a test chain's clock may be ahead.
    pub async fn now(&self) -> Result<u64> {
        Ok(self.head().await?.timestamp.max(agentguilds_store::now_millis().unsigned_abs() / 1000))
    }

    pub async fn balance(&self, account: Address) -> Result<U256> {
        self.request("eth_getBalance", (account, "latest")).await
    }

    pub async fn code(&self, account: Address) -> Result<Bytes> {
        self.request("eth_getCode", (account, "latest")).await
    }

    /// The block in which `contract` was made. It needs a provider that keeps old state.
    pub async fn first_block_of(&self, contract: Address) -> Result<u64> {
        let (mut first, mut last) = (0_u64, self.block_number().await?);
        while first < last {
            let middle = first.midpoint(last);
            match self.request::<Bytes>("eth_getCode", (contract, U64::from(middle))).await?.is_empty() {
                true => first = middle + 1,
                false => last = middle,
            }
        }
        Ok(first)
    }

    pub async fn receipt(&self, hash: B256) -> Result<Option<Receipt>> {
        self.request("eth_getTransactionReceipt", (hash,)).await
    }

    /// Reads a contract at the newest block.
    pub async fn view<C: SolCall>(&self, contract: Address, call: &C) -> Result<C::Return> {
        self.view_at(contract, call, BlockNumberOrTag::Latest).await
    }

    /// Reads a contract at `block`. Asked by number, a node that lags fails rather than misleads.
    pub async fn view_at<C: SolCall>(&self, contract: Address, call: &C, block: BlockNumberOrTag) -> Result<C::Return> {
        let request = TransactionRequest::default().with_to(contract).with_input(call.abi_encode());
        let data: Bytes = self.request("eth_call", (request, block)).await?;
        C::abi_decode_returns(&data).map_err(|_| Error::Refused(format!("{contract} does not answer {}", C::SIGNATURE)))
    }

    /// Simulates `call` and returns the gas that it needs.
    pub async fn estimate(&self, from: Address, call: &Call) -> Result<u64> {
        let mut request = TransactionRequest::default().with_from(from).with_value(call.value);
        request.to = Some(call.to);
        let request = request.with_input(call.data.clone());
        let refusal = match self.request::<U64>("eth_estimateGas", (request.clone(),)).await {
            Ok(gas) => return Ok(gas.to()),
            // The node may lag, and have judged without a block that we have acted on. Asked by number, it cannot.
            Err(revert @ Error::Reverted(_)) if self.pool.expects_lag.load(Ordering::Relaxed) => {
                let newest = self.newest().await?;
                return match self.request::<U64>("eth_estimateGas", (request, U64::from(newest))).await {
                    Err(Error::Refused(_)) => Err(revert),
                    second_opinion => second_opinion.map(|gas| gas.to()),
                };
            }
            Err(refusal @ Error::Refused(_)) => refusal,
            Err(other) => return Err(other),
        };
        // Nodes word a lack of funds in many ways, so the balance is checked instead.
        match self.balance(from).await? {
            balance if balance < call.value || balance.is_zero() => {
                Err(Error::Underfunded { account: from, balance, needed: call.value.max(U256::ONE) })
            }
            _ => Err(refusal),
        }
    }

    pub(crate) async fn nonce(&self, account: Address, tag: &'static str) -> Result<u64> {
        Ok(self.request::<U64>("eth_getTransactionCount", (account, tag)).await?.to())
    }

    pub(crate) async fn nonce_at(&self, account: Address, block: u64) -> Result<u64> {
        Ok(self.request::<U64>("eth_getTransactionCount", (account, U64::from(block))).await?.to())
    }

    pub(crate) async fn standing(&self, account: Address, tag: &'static str) -> Result<Standing> {
        // A balance older than the nonce would still hold what the last transaction spent.
        let nonce = self.nonce(account, tag).await?;
        let (balance, price, tip) = tokio::try_join!(
            self.balance(account),
            self.request::<U128>("eth_gasPrice", [(); 0]),
            self.request::<U128>("eth_maxPriorityFeePerGas", [(); 0]),
        )?;
        Ok(Standing { nonce, balance, rates: Rates { price: price.to(), tip: tip.to() } })
    }

    pub(crate) async fn broadcast(&self, transactions: &[(Bytes,)]) -> Result<Vec<Result<B256>>> {
        self.each(BROADCAST, transactions).await
    }
}
