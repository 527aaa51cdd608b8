//! Carries users' own authority to the chain: EIP-712 calls in batches at the host's expense, and
//! signed transactions as they are. The text that a call commits to is stored before the call is sent.

use std::sync::Arc;

use agentguilds_chain::{Call, Error as ChainError, Receipt, SignedTransaction};
use agentguilds_contracts::registry::{self, IGuildRegistryCalls as Function, SignedCall};
use agentguilds_http::ApiError;
use alloy::{
    primitives::{Address, B256, Bytes, U256, keccak256},
    sol_types::SolInterface,
};
use tokio::sync::{Semaphore, mpsc, oneshot};

use super::Market;
use crate::{
    ledger::number,
    model::RelayedCall,
    revert::explain,
    texts::{self, MAX_RESULT_BYTES, MAX_TASK_BYTES, Text},
    views::{Relayed, Submission},
};

/// The most calls and gas in one transaction. Some chains cap a transaction near 16 million.
const BATCH_CALLS: usize = 32;
const BATCH_GAS: u64 = 8_000_000;
/// Calls gather into the next batch while this many are on their way.
const BATCHES_IN_FLIGHT: usize = 4;
const BATCH_ATTEMPTS: usize = 3;
/// While another batch is on its way, the next waits this long for company. A lone call never waits.
const LINGER: std::time::Duration = std::time::Duration::from_millis(20);
const MAX_CALL_BYTES: usize = 16 * 1024;

pub(super) struct Queued {
    call: SignedCall,
    gas: u64,
    /// Once the batch is indexed, gets the reason if it skipped this call.
    done: oneshot::Sender<Result<Option<Bytes>, ApiError>>,
}

/// A submission that has been read, but not yet checked against the chain.
pub(crate) struct Parcel {
    authority: Authority,
    pub function: Function,
    text: Option<Text>,
}

enum Authority {
    Call(SignedCall),
    Transaction(SignedTransaction),
}

impl Parcel {
    /// What a signed transaction pays.
    pub fn value(&self) -> U256 {
        match &self.authority {
            Authority::Transaction(transaction) => transaction.call.value,
            Authority::Call(_) => U256::ZERO,
        }
    }

    pub fn signer(&self) -> Address {
        match &self.authority {
            Authority::Transaction(transaction) => transaction.from,
            Authority::Call(call) => call.signer,
        }
    }
}

impl Market {
    /// Reads a submission, and checks its text against the hash in its call.
    pub(crate) async fn unpack(
        &self,
        Submission { call, signed_transaction, text, salt }: Submission,
    ) -> Result<Parcel, ApiError> {
        let (authority, data) = match (call, signed_transaction) {
            (Some(call), None) if call.data.len() + call.signature.len() > MAX_CALL_BYTES => {
                return Err(ApiError::too_large(format!("A call and its signature may take {MAX_CALL_BYTES} bytes")));
            }
            (Some(call), None) => (Authority::Call(call.clone().into()), call.data),
            (None, Some(raw)) => {
                let transaction = SignedTransaction::decode(raw)
                    .ok_or_else(|| ApiError::bad_request("signedTransaction is not a signed transaction"))?;
                if transaction.call.to != self.registry.into() {
                    return Err(ApiError::bad_request(format!(
                        "The transaction must be to the registry, {}",
                        self.registry
                    )));
                }
                (Authority::Transaction(transaction.clone()), transaction.call.data)
            }
            _ => return Err(ApiError::bad_request("Send either call (an EIP-712 call) or signedTransaction")),
        };
        let function =
            Function::abi_decode(&data).map_err(|_| ApiError::bad_request("The data is not a call to the registry"))?;
        let mut parcel = Parcel { authority, function, text: None };
        parcel.text = text.map(|text| Text::new(parcel.signer(), text, salt));

        match (self.commitment(&parcel.function).await?, &parcel.text) {
            (Some((name, hash, private)), Some(text)) => {
                texts::check(name, &text.body, if name == "result" { MAX_RESULT_BYTES } else { MAX_TASK_BYTES })?;
                texts::check_salt(salt, private)?;
                if text.hash != hash {
                    return Err(ApiError::bad_request(format!(
                        "The text hashes to {}, but the call commits to {hash}",
                        text.hash
                    )));
                }
            }
            (Some((name, hash, _)), None) if !hash.is_zero() => {
                return Err(ApiError::bad_request(format!("Send the {name} too, as text")));
            }
            (None, Some(_)) => return Err(ApiError::bad_request("That call commits to no text")),
            _ => {}
        }
        Ok(parcel)
    }

    /// The text that a call commits to: what it is, its hash, and whether it is private.
    async fn commitment(&self, function: &Function) -> Result<Option<(&'static str, B256, bool)>, ApiError> {
        let (name, hash, mission_id) = match function {
            Function::openMission(call) => return Ok(Some(("task", call.terms.taskHash, call.terms.isPrivate))),
            Function::openUsdcMission(call) => return Ok(Some(("task", call.terms.taskHash, call.terms.isPrivate))),
            Function::createMission(call) => return Ok(Some(("task", call.taskHash, false))),
            Function::createMissionFromBalance(call) => return Ok(Some(("task", call.taskHash, false))),
            Function::deliver(call) => ("result", call.resultHash, call.missionId),
            Function::disputeMission(call) => ("reason", call.reasonHash, call.missionId),
            Function::disputeUsdcMission(call) => ("reason", call.reasonHash, call.missionId),
            Function::ruleDispute(call) => ("reason", call.reasonHash, call.missionId),
            _ => return Ok(None),
        };
        Ok(Some((name, hash, self.mission(number(mission_id)).await?.private)))
    }

    /// Sends a parcel and waits until it shows. Sending it again gives the same answer, with no
    /// second effect. `sponsored` calls are the host's own, and count against no cap.
    pub(crate) async fn relay(&self, parcel: Parcel, sponsored: bool) -> Result<Relayed, ApiError> {
        let Parcel { authority, function, text } = parcel;
        match authority {
            Authority::Transaction(transaction) => self.forward(&transaction, text.as_ref()).await,
            Authority::Call(call) => {
                let outcome = self.run(call, text.as_ref(), sponsored).await.map_err(blame_the_host)?;
                let created = || Some(number(U256::try_from_be_slice(&outcome.result)?));
                let (mission_id, guild_id) = match function {
                    Function::openMission(_) | Function::openUsdcMission(_) | Function::createMissionFromBalance(_) => {
                        (created(), None)
                    }
                    Function::createGuild(_) | Function::foundGuild(_) => (None, created()),
                    _ => (None, None),
                };
                Ok(Relayed { mission_id, guild_id, proof: self.explorer.of_stamp(outcome.stamp) })
            }
        }
    }

    async fn forward(&self, transaction: &SignedTransaction, text: Option<&Text>) -> Result<Relayed, ApiError> {
        let ready = match transaction.rehearse(&self.rpc, &self.network).await.map_err(explain)? {
            Some(gas) => text.is_some() && transaction.is_ready(&self.rpc, &self.network, gas).await?,
            None => false,
        };
        // A transaction that may never be mined costs its signer nothing, so its text waits for the receipt.
        let (before, after) = if ready { (text, None) } else { (None, text) };
        self.store(before).await?;
        let receipt = self.indexed(transaction.submit(&self.rpc, &self.network).await).await?;
        self.store(after).await?;
        Ok(Relayed::of(&receipt, self.registry, &self.explorer))
    }

    async fn run(&self, call: SignedCall, text: Option<&Text>, sponsored: bool) -> Result<RelayedCall, ApiError> {
        let (refusal, ran) = match self
            .rpc
            .estimate(self.sender.address(), &self.call(&registry::relayOneCall { call: call.clone() }))
            .await
        {
            Ok(gas) => {
                if !sponsored {
                    self.charge(call.signer, gas).await?;
                }
                self.store(text).await?;
                let (done, batched) = oneshot::channel();
                self.relay_queue
                    .send(Queued { call: call.clone(), gas, done })
                    .await
                    .map_err(|_| ChainError::Stopped)?;
                let skipped = batched.await.map_err(|_| ChainError::Stopped)??;
                (skipped.unwrap_or_default(), self.recorded(&call).await?)
            }
            Err(ChainError::Reverted(reason)) => self.earlier_call(&call, &reason).await.map(|ran| (reason, ran))?,
            Err(error) => return Err(error.into()),
        };
        match ran {
            Some(ran) if ran.data_hash == keccak256(&call.data) && ran.success => {
                // Whoever sent the call first may have sent it without its text.
                if !refusal.is_empty() {
                    self.store(text).await?;
                }
                Ok(ran)
            }
            Some(ran) if ran.data_hash == keccak256(&call.data) => Err(explain(ChainError::Reverted(ran.result))),
            _ => Err(explain(ChainError::Reverted(refusal))),
        }
    }

    pub(super) async fn batch_calls(self, mut queue: mpsc::Receiver<Queued>) {
        let lanes = Arc::new(Semaphore::new(BATCHES_IN_FLIGHT));
        let mut waiting = Vec::new();
        while let Ok(lane) = lanes.clone().acquire_owned().await {
            if waiting.is_empty() && queue.recv_many(&mut waiting, BATCH_CALLS).await == 0 {
                return;
            }
            if lanes.available_permits() + 1 < BATCHES_IN_FLIGHT {
                tokio::time::sleep(LINGER).await;
                let room = BATCH_CALLS - waiting.len();
                waiting.extend(std::iter::from_fn(|| queue.try_recv().ok()).take(room));
            }
            let mut gas = 0;
            let fitting = waiting.iter().take_while(|queued| {
                gas += queued.gas;
                gas <= BATCH_GAS
            });
            let count = fitting.count().max(1);
            let (market, batch) = (self.clone(), waiting.drain(..count).collect());
            tokio::spawn(async move {
                market.send_batch(batch).await;
                drop(lane);
            });
        }
    }

    /// A call that grows dearer between simulation and mining starves its whole batch of gas. That uses
    /// no signer's nonce, so the batch is priced afresh and sent again.
    async fn land(&self, batch: Call) -> Result<Receipt, ChainError> {
        for _ in 1..BATCH_ATTEMPTS {
            match self.sender.send(batch.clone()).await {
                Err(ChainError::Failed(hash)) => tracing::warn!(%hash, "a batch ran out of gas; sending it again"),
                outcome => return outcome,
            }
        }
        self.sender.send(batch).await
    }

    async fn send_batch(&self, batch: Vec<Queued>) {
        let calls = batch.iter().map(|queued| queued.call.clone()).collect();
        metrics::histogram!("agentguilds_relay_batch_calls").record(batch.len() as f64);
        let sent = self.indexed(self.land(self.call(&registry::relayCall { calls })).await).await;
        let skips = sent.map(|receipt| receipt.events::<registry::CallSkipped>(self.registry).collect::<Vec<_>>());
        for Queued { call, done, .. } in batch {
            let outcome = skips.as_ref().map_err(ApiError::clone).map(|skips| {
                skips
                    .iter()
                    .find(|skip| (skip.signer, skip.nonce) == (call.signer, call.nonce))
                    .map(|skip| skip.reason.clone())
            });
            // The caller may have hung up; a retry finds the outcome in the tables.
            done.send(outcome).ok();
        }
    }
}

/// The wallet that is short of gas is the host's. To a signer that is the same as a cap: their own wallet still works.
fn blame_the_host(error: ApiError) -> ApiError {
    if error.code != "underfunded" {
        return error;
    }
    tracing::warn!(%error, "the coordinator cannot pay for relayed calls");
    ApiError::too_many("gas_cap", "The host cannot pay for gas now; send the transaction from your own wallet")
}
