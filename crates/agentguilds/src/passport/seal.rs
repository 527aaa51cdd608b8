//! A passport that can be carried away, and checked with no server.

use agentguilds_chain::keys::{self, Key};
use agentguilds_http::wire::Account;
use alloy::primitives::Signature;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Passport;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct SignedPassport {
    /// The passport's JSON. It is a string so that no tool that reformats this file can change what was signed.
    pub document: String,
    /// The server's key, which the registry names as its coordinator.
    pub signer: Account,
    /// EIP-191, over `document`.
    pub signature: String,
}

impl SignedPassport {
    /// The document begins `{"wallet":`, as nothing else that this key signs does.
    pub fn new(passport: &Passport, key: &Key) -> Self {
        let document = serde_json::to_string(passport).expect("a passport has only string keys");
        let signature = keys::sign_text(key, &document);
        Self { document, signer: Account(key.address()), signature: signature.to_string() }
    }

    /// The passport, if `signer` signed it as it stands. Whether to believe that signer is the caller's question.
    pub fn open(&self) -> Result<Passport> {
        let signature: Signature = self.signature.trim().parse().ok().context("Its signature is malformed")?;
        let recovered = signature.recover_address_from_msg(&self.document).ok();
        ensure!(recovered == Some(self.signer.0), "It was changed after signing, or {} never signed it", self.signer);
        serde_json::from_str(&self.document).context("What was signed is not a passport")
    }
}
