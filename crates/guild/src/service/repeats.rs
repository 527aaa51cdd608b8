//! Tells a repeat from a refusal. A signed call that has run fails simulation, and the tables show it only once its
//! block is confirmed. A signer who was refused in between would sign anew, and pay twice.

use agentguilds_contracts::registry::{self, SignedCall};
use agentguilds_http::ApiError;
use alloy::{primitives::Bytes, sol_types::SolError};
use axum::http::StatusCode;

use super::Market;
use crate::model::RelayedCall;

impl Market {
    /// What used the nonce of a call that simulation refused for `reason`. None if the nonce is free.
    pub(super) async fn earlier_call(
        &self,
        call: &SignedCall,
        reason: &Bytes,
    ) -> Result<Option<RelayedCall>, ApiError> {
        self.catch_up().await?;
        if let Some(ran) = self.recorded(call).await? {
            return Ok(Some(ran));
        }
        // The contract looks at the deadline first and the nonce next, so any other reason means that the nonce is free.
        let expired = reason.starts_with(&registry::SignatureExpired::SELECTOR);
        if !expired && !reason.starts_with(&registry::NonceUsed::SELECTOR) {
            return Ok(None);
        }
        let newest = self.rpc.newest().await?;
        let is_used = registry::isNonceUsedCall { signer: call.signer, nonce: call.nonce };
        if expired && !self.rpc.view_at(self.registry, &is_used, newest.into()).await? {
            return Ok(None);
        }
        self.indexer.reach(newest).await?;
        let replaced =
            "The block that used this nonce was replaced, and its call may yet be mined; send the same again";
        self.recorded(call)
            .await?
            .map(Some)
            .ok_or_else(|| ApiError::new(StatusCode::GATEWAY_TIMEOUT, "pending", replaced))
    }

    pub(super) async fn recorded(&self, call: &SignedCall) -> Result<Option<RelayedCall>, ApiError> {
        Ok(self.db.get(RelayedCall::key_of(call.signer, call.nonce)).await?)
    }
}
