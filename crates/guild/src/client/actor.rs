//! One key acting in one market: through its server if there is one, and otherwise straight on the chain.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use agentguilds_chain::{
    Call, SignedTransaction, Wallet,
    keys::{self, Key},
};
use agentguilds_contracts::{
    registry::{getSessionCall, getUsdcSessionCall},
    registry_domain,
};
use agentguilds_http::{Success, wire::Account};
use alloy::{
    primitives::{Address, B256, Bytes, U256, keccak256},
    sol_types::{SolCall, SolStruct},
};
use serde_json::json;
use tokio::time::Instant;

use super::{Api, Error, Result, Session, Token, Venue};
use crate::{
    money::Currency,
    texts,
    views::{CallBody, MissionView, Relayed, Submission},
};

/// How long a signed call stays valid, in seconds.
pub(super) const VALIDITY: u64 = 600;
/// How long a submission is repeated while the server is away.
const PERSISTENCE: Duration = Duration::from_secs(120);

/// Who pays for gas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gas {
    /// The wallet, or the host if the wallet is empty.
    Own,
    Host,
    /// The host, until its cap is reached.
    HostThenOwn,
}

/// A text that a call commits to.
#[derive(Clone)]
pub struct Words {
    pub body: String,
    pub salt: Option<B256>,
}

impl Words {
    pub fn new(body: impl Into<String>, private: bool) -> Self {
        Self { body: body.into(), salt: private.then(B256::random) }
    }

    pub fn hash(&self) -> B256 {
        texts::hash(&self.body, self.salt)
    }
}

#[derive(Clone)]
pub struct Actor {
    pub venue: Venue,
    pub api: Option<Api>,
    /// Whom it acts as: the key's own address, or the wallet that granted the key a session.
    address: Address,
    key: Key,
    wallet: Wallet,
    gas: Gas,
    /// Nonces run on from a random start: no two processes collide, and neighbours share a storage slot.
    first_nonce: U256,
    nonces: Arc<AtomicU64>,
}

impl Actor {
    pub fn new(key: Key, venue: Venue, api: Option<Api>, gas: Gas) -> Self {
        let wallet = Wallet::new(key.clone(), venue.rpc.clone(), venue.network.clone());
        let first_nonce = U256::from_be_slice(&B256::random()[..8]) << 64;
        Self { venue, api, address: key.address(), key, wallet, gas, first_nonce, nonces: Arc::default() }
    }

    /// Acts as the token's wallet, within what that wallet has granted on chain. It pays from the deposit.
    pub fn for_session(Token { wallet, key }: Token, venue: Venue, api: Api) -> Self {
        Self { address: wallet, ..Self::new(key, venue, Some(api), Gas::Host) }
    }

    /// What is left of this key's grant, if it has a live one.
    pub async fn session(&self) -> Result<Option<Session>> {
        let (wallet, key) = (self.address, self.key.address());
        let (in_coin, in_usdc) = (getSessionCall { wallet, key }, getUsdcSessionCall { wallet, key });
        let (grant, usdc) = tokio::try_join!(self.view(&in_coin), self.view(&in_usdc))?;
        let allowance = if usdc.allowance.is_zero() {
            Currency::Native.of(grant.allowance)
        } else {
            Currency::Usdc.of(usdc.allowance)
        };
        Ok((!grant.expiresAt.is_zero()).then(|| Session { allowance, expires_at: grant.expiresAt.saturating_to() }))
    }

    /// Whether its key is only lent part of the wallet's deposit.
    pub(super) fn is_session(&self) -> bool {
        self.address != self.key.address()
    }

    pub(super) fn sign(&self, hash: B256) -> Bytes {
        keys::sign(&self.key, hash).as_bytes().into()
    }

    /// An actor whose next signed call has a nonce made from `key`. A repeat of that call then gets
    /// the first one's answer, with no second effect, and a different call is refused as `replayed`.
    /// A wallet's own transactions have no such guard.
    pub fn once(&self, key: &str) -> Self {
        let seed = keccak256([self.key.address().as_slice(), key.as_bytes()].concat());
        Self { first_nonce: U256::from_be_slice(&seed[..24]) << 64, nonces: Arc::default(), ..self.clone() }
    }

    pub fn address(&self) -> Address {
        self.address
    }

    /// Whether it pays the native coin from its deposit rather than from its wallet.
    pub fn is_gasless(&self) -> bool {
        self.gas != Gas::Own
    }

    pub fn server(&self) -> Result<&Api> {
        self.api
            .as_ref()
            .ok_or_else(|| Error::new("no_server", "That needs a server, and none was reached; name one with --api"))
    }

    pub async fn view<C: SolCall>(&self, call: &C) -> Result<C::Return> {
        Ok(self.venue.rpc.view(self.venue.registry, call).await?)
    }

    /// The chain's clock.
    pub async fn now(&self) -> Result<u64> {
        Ok(self.venue.rpc.now().await?)
    }

    pub async fn act(&self, call: &impl SolCall) -> Result<Relayed> {
        self.act_with(call, U256::ZERO, None).await
    }

    /// Makes a call that pays `value` from the wallet, or commits to `words`, or both.
    pub async fn act_with(&self, call: &impl SolCall, value: U256, words: Option<&Words>) -> Result<Relayed> {
        let call = Call::new(self.venue.registry, call).paying(value);
        let can_relay = value.is_zero() && self.api.is_some();
        match self.gas {
            Gas::Host if !value.is_zero() => Err(Error::new(
                "bad_request",
                "Money can leave a wallet only in its own transaction, which cannot be gasless",
            )),
            Gas::Host => self.relay(call, words).await,
            Gas::HostThenOwn if can_relay => match self.relay(call.clone(), words).await {
                Err(error) if error.code == "gas_cap" => self.transact(call, words).await,
                outcome => outcome,
            },
            _ => match self.transact(call.clone(), words).await {
                Err(error) if error.code == "underfunded" && can_relay => self.relay(call, words).await,
                outcome => outcome,
            },
        }
    }

    /// A mission with all the texts that this key may read, each checked against its hash.
    pub async fn mission(&self, id: u64) -> Result<MissionView> {
        let mut mission = self.server()?.mission(id).await?;
        if mission.sealed {
            let params = json!({ "missionId": id, "chainId": self.venue.network.chain_id, "registry": Account(self.venue.registry) });
            match self.server()?.post_signed::<Success<MissionView>>(&self.key, "read-mission", params).await {
                Ok(opened) => mission = opened.data,
                Err(error) if error.code == "forbidden" => {}
                Err(error) => return Err(error),
            }
        }
        match mission.forged_texts().first() {
            Some(name) => Err(Error::new(
                "forged",
                format!("The server's copy of the {name} of mission {id} does not match its hash"),
            )),
            None => Ok(mission),
        }
    }

    pub async fn heartbeat(&self) -> Result<()> {
        self.server()?
            .post_signed::<serde::de::IgnoredAny>(&self.key, "heartbeat", json!({ "verified": true }))
            .await
            .map(drop)
    }

    async fn transact(&self, call: Call, words: Option<&Words>) -> Result<Relayed> {
        if self.api.is_none() {
            return Ok(Relayed::of(&self.wallet.send(call).await?, self.venue.registry, &self.venue.explorer));
        }
        let submit = |signed: SignedTransaction| {
            self.submit(Submission { signed_transaction: Some(signed.raw), ..submission(words) })
        };
        self.wallet.send_through(call, submit, |error| error.code == "nonce_taken").await
    }

    async fn relay(&self, call: Call, words: Option<&Words>) -> Result<Relayed> {
        self.server()?;
        let now = self.now().await?;
        let call = agentguilds_contracts::Call {
            signer: self.address(),
            data: call.data,
            nonce: self.first_nonce + U256::from(self.nonces.fetch_add(1, Ordering::Relaxed)),
            deadline: U256::from(now + VALIDITY),
        };
        let hash = call.eip712_signing_hash(&registry_domain(self.venue.network.chain_id, self.venue.registry));
        let signature = self.sign(hash);
        let call = CallBody {
            signer: Account(call.signer),
            data: call.data,
            nonce: call.nonce,
            deadline: call.deadline,
            signature,
        };
        self.submit(Submission { call: Some(call), ..submission(words) }).await
    }

    /// The same bytes are sent until there is a firm answer, so a crash of the server cannot double the effect.
    async fn submit(&self, submission: Submission) -> Result<Relayed> {
        let (deadline, mut may_be_sent) = (Instant::now() + PERSISTENCE, false);
        loop {
            // An earlier try may be what filled the gas cap. Once it is mined, its repeat needs no gas.
            let may_pass = |error: &Error| error.is_transient() || (may_be_sent && error.code == "gas_cap");
            match self.server()?.post("/api/relay", &submission).await {
                Err(error) if may_pass(&error) && Instant::now() < deadline => {
                    may_be_sent |= error.code != "rate_limited";
                    tracing::debug!(%error, "repeating a submission");
                    tokio::time::sleep(Duration::from_secs(1)).await;
                }
                outcome => return outcome,
            }
        }
    }
}

fn submission(words: Option<&Words>) -> Submission {
    Submission {
        call: None,
        signed_transaction: None,
        text: words.map(|words| words.body.clone()),
        salt: words.and_then(|words| words.salt),
    }
}
