//! The server's signature over a finished match.

use agentguilds_chain::keys::{self, Key};
use agentguilds_http::wire::Account;
use alloy::hex;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    hash::{digest, hash},
    model::{Match, Mode, Outcome, now},
    proof::recover,
};

/// The signature covers the hash of these fields, in this order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = AttestationPayload)]
pub struct Payload {
    pub match_id: String,
    pub started_at: String,
    pub turns_played: u32,
    /// Empty for a draw.
    pub winner: String,
    pub scorecard_hash: String,
    pub replay_hash: String,
    pub audit_hash: String,
    pub agent_ids: [String; 2],
    pub execution_mode: Mode,
    pub strict_verified: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = MatchAttestation)]
pub struct Attestation {
    pub match_id: String,
    pub signer_address: Account,
    /// EIP-191, over the 32 bytes of `payloadHash`.
    pub signature: String,
    pub signature_type: String,
    pub payload_hash: String,
    pub payload: Payload,
    pub created_at: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = AttestationCheck)]
pub struct Verification {
    pub valid: bool,
    pub recovered_address: Option<Account>,
    pub payload_matches_match: bool,
}

impl Payload {
    /// `replay`, `config` and `audit` are the match's own, in whatever form keeps them as they were served.
    pub(crate) fn over(
        played: &Match,
        replay: &impl Serialize,
        config: &impl Serialize,
        audit: &impl Serialize,
    ) -> Self {
        #[derive(Serialize)]
        struct Scorecard<'a, R, C, A> {
            replay: R,
            #[serde(skip_serializing_if = "Option::is_none")]
            winner: Option<&'a str>,
            turns: u32,
            config: C,
            audit: A,
        }
        let winner = played.winner.as_deref();
        Self {
            match_id: played.id.clone(),
            started_at: played.started_at.clone(),
            turns_played: played.turns_played,
            winner: winner.unwrap_or_default().into(),
            scorecard_hash: hash(&Scorecard { replay, winner, turns: played.turns_played, config, audit }),
            replay_hash: hash(replay),
            audit_hash: hash(audit),
            agent_ids: played.ids().map(Into::into),
            execution_mode: played.audit.fairness.execution_mode,
            strict_verified: played.audit.fairness.strict_verified,
        }
    }

    pub(crate) fn of(played: &Match) -> Self {
        let replay = serde_json::value::to_raw_value(&played.replay).expect("a replay has only string keys");
        Self::over(played, &replay, &played.config, &played.audit)
    }
}

/// Fills in everything that follows from the match's winner, and signs it.
pub(crate) fn attest(played: &mut Match, key: &Key) {
    let payload = Payload::of(played);
    let payload_hash = digest(&payload);
    let signature = keys::sign_text(key, payload_hash.as_slice());
    played.outcome = Some(if played.winner.is_some() { Outcome::Decisive } else { Outcome::Draw });
    played.scorecard_hash = Some(payload.scorecard_hash.clone());
    played.attestation = Some(Attestation {
        match_id: played.id.clone(),
        signer_address: Account(key.address()),
        signature: signature.to_string(),
        signature_type: "eip191".into(),
        payload_hash: hex::encode(payload_hash),
        payload,
        created_at: now(),
    });
}

impl Attestation {
    /// `expected` is the payload worked out afresh from the match.
    pub(crate) fn verify(&self, expected: &Payload) -> Verification {
        let payload_hash = digest(&self.payload);
        let recovered_address = recover(&self.signature, payload_hash.as_slice()).map(Account);
        let payload_matches_match = self.payload == *expected && self.match_id == expected.match_id;
        let signed = recovered_address == Some(self.signer_address) && hex::encode(payload_hash) == self.payload_hash;
        Verification { valid: signed && payload_matches_match, recovered_address, payload_matches_match }
    }
}
