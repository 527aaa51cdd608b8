//! EIP-3009: a payer's signed leave to move one sum, once.

use agentguilds_chain::{
    Call,
    keys::{self, Key},
};
use alloy::{
    primitives::{Address, B256, Bytes, Signature, U256},
    sol,
    sol_types::{SolStruct, eip712_domain},
};
use serde::{Deserialize, Serialize};

use super::wire::{Proof, Requirements, decimal};
use crate::wire::Account;

sol! {
    struct TransferWithAuthorization {
        address from;
        address to;
        uint256 value;
        uint256 validAfter;
        uint256 validBefore;
        bytes32 nonce;
    }

    /// Every USDC has this form.
    interface ByKey {
        function transferWithAuthorization(
            address from, address to, uint256 value, uint256 validAfter, uint256 validBefore, bytes32 nonce,
            uint8 v, bytes32 r, bytes32 s
        );
    }

    /// Since version 2.2.
    interface ByContract {
        function transferWithAuthorization(
            address from, address to, uint256 value, uint256 validAfter, uint256 validBefore, bytes32 nonce,
            bytes signature
        );
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Authorization {
    pub from: Account,
    pub to: Account,
    #[serde(with = "decimal")]
    pub value: U256,
    #[serde(with = "decimal")]
    pub valid_after: U256,
    #[serde(with = "decimal")]
    pub valid_before: U256,
    pub nonce: B256,
}

/// An authorization with its signature in the form that the token takes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SignedAuthorization {
    pub authorization: Authorization,
    pub signature: Bytes,
    /// The payer's own key signed. Otherwise the payer must be a contract that vouches for the signature.
    pub by_key: bool,
}

impl Authorization {
    pub(super) fn hash(&self, terms: &Requirements) -> B256 {
        let domain = eip712_domain! {
            name: terms.extra.name.clone(),
            version: terms.extra.version.clone(),
            chain_id: terms.chain_id().unwrap_or_default(),
            verifying_contract: terms.verifying_contract(),
        };
        let Self { from, to, value, valid_after, valid_before, nonce } = *self;
        let (from, to) = (from.0, to.0);
        TransferWithAuthorization { from, to, value, validAfter: valid_after, validBefore: valid_before, nonce }
            .eip712_signing_hash(&domain)
    }

    pub(super) fn sign(self, key: &Key, terms: &Requirements) -> Proof {
        let signature = keys::sign(key, self.hash(terms));
        Proof { signature: signature.as_bytes().into(), authorization: self }
    }

    /// Names it among all purchases, whatever was bought.
    pub(super) fn key(&self) -> String {
        format!("{:x}:{:x}", self.from.0, self.nonce)
    }

    /// When it expires, in Unix seconds.
    pub(super) fn expiry(&self) -> u64 {
        self.valid_before.saturating_to()
    }
}

impl SignedAuthorization {
    /// A key's signature has several spellings, of which the token takes one.
    pub(super) fn new(Proof { signature, authorization }: Proof, terms: &Requirements) -> Self {
        let hash = authorization.hash(terms);
        let own = Signature::from_raw(&signature).ok().map(Signature::normalized_s).filter(|signature| {
            signature.recover_address_from_prehash(&hash).is_ok_and(|signer| signer == authorization.from.0)
        });
        Self { signature: own.map_or(signature, |own| own.as_bytes().into()), by_key: own.is_some(), authorization }
    }

    /// The token's own call that submits it.
    pub(super) fn transfer(&self, token: Address) -> Call {
        let Authorization { from, to, value, valid_after, valid_before, nonce } = self.authorization;
        let terms = (from.0, to.0, value, valid_after, valid_before, nonce);
        match (self.by_key, &self.signature[..]) {
            (true, [rs @ .., v]) => {
                let (r, s) = (B256::from_slice(&rs[..32]), B256::from_slice(&rs[32..]));
                let arguments = (terms.0, terms.1, terms.2, terms.3, terms.4, terms.5, *v, r, s);
                Call::new(token, &ByKey::transferWithAuthorizationCall::from(arguments))
            }
            _ => {
                let arguments = (terms.0, terms.1, terms.2, terms.3, terms.4, terms.5, self.signature.clone());
                Call::new(token, &ByContract::transferWithAuthorizationCall::from(arguments))
            }
        }
    }
}
