//! Turn proofs: an agent's signature over one action, in one turn of one match.

use agentguilds_chain::keys::{self, Key};
use agentguilds_http::wire::iso;
use alloy::primitives::{Address, Signature};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{engine::Action, hash::hash, model::Profile};

pub const VERSION: &str = "v1";
pub const MISSING: &str = "missing_eigen_turn_proof";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = TurnProof)]
pub struct Proof {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    pub challenge: String,
    pub action_hash: String,
    pub app_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image_digest: Option<String>,
    pub signer: String,
    pub signature: String,
    /// ISO 8601, or Unix milliseconds.
    pub timestamp: String,
}

/// What a proof has to be about.
pub struct Claim<'a> {
    pub match_id: &'a str,
    pub turn: u32,
    pub agent_id: &'a str,
    pub challenge: &'a str,
    pub action: &'a Action,
    pub profile: &'a Profile,
}

impl Claim<'_> {
    pub fn prove(&self, key: &Key, now: i64) -> Proof {
        let (action_hash, timestamp) = (hash(self.action), iso(now));
        let signature = keys::sign_text(key, self.message(VERSION, &action_hash, &timestamp));
        Proof {
            version: Some(VERSION.into()),
            challenge: self.challenge.into(),
            action_hash,
            app_id: self.profile.app_id.clone(),
            environment: self.profile.environment.clone(),
            image_digest: self.profile.image_digest.clone(),
            signer: key.address().to_string(),
            signature: signature.to_string(),
            timestamp,
        }
    }

    /// The first thing wrong with `proof`, as its reason code. `is_timely` judges its time, in Unix milliseconds.
    pub fn check(&self, proof: &Proof, is_timely: impl Fn(i64) -> bool) -> Result<(), &'static str> {
        let ensure = |holds: bool, reason| if holds { Ok(()) } else { Err(reason) };
        let same = |given: &str, known: &str| given.trim().eq_ignore_ascii_case(known);
        // The signed text has the registered value, so a proof need not repeat it.
        let agrees = |given: &Option<String>, known: &Option<String>| {
            given.as_ref().zip(known.as_ref()).is_none_or(|(given, known)| same(given, known))
        };
        let (profile, action_hash) = (self.profile, hash(self.action));
        ensure(same(&proof.action_hash, &action_hash), "proof_action_hash_mismatch")?;
        ensure(same(&proof.challenge, self.challenge), "proof_challenge_mismatch")?;
        ensure(app_id(&proof.app_id) == app_id(&profile.app_id), "proof_app_id_mismatch")?;
        ensure(agrees(&proof.environment, &profile.environment), "proof_environment_mismatch")?;
        ensure(agrees(&proof.image_digest, &profile.image_digest), "proof_image_digest_mismatch")?;
        ensure(is_timely(moment(&proof.timestamp).ok_or("proof_timestamp_invalid")?), "proof_timestamp_out_of_window")?;

        let version = proof.version.as_deref().map(str::trim).filter(|version| !version.is_empty());
        let message = self.message(version.unwrap_or(VERSION), &action_hash, &proof.timestamp);
        let signer = recover(&proof.signature, message.as_bytes()).ok_or("proof_signature_invalid")?;
        ensure(
            proof.signer.trim().to_ascii_lowercase().parse::<Address>().ok() == Some(signer),
            "proof_signer_mismatch",
        )?;
        ensure(profile.signer_address.is_none_or(|allowed| allowed.0 == signer), "proof_signer_not_allowed")
    }

    fn message(&self, version: &str, action_hash: &str, timestamp: &str) -> String {
        let Self { match_id, turn, agent_id, challenge, profile, .. } = self;
        let plain = |text: &Option<String>| text.as_deref().unwrap_or_default().trim().to_lowercase();
        format!(
            "MOLT_COMBAT_EIGEN_TURN_PROOF|{}|{match_id}|{turn}|{agent_id}|{challenge}|{action_hash}|{}|{}|{}|{timestamp}",
            version.to_lowercase(),
            app_id(&profile.app_id),
            plain(&profile.environment),
            plain(&profile.image_digest),
        )
    }
}

/// An app id as proofs spell it.
pub fn app_id(given: &str) -> String {
    let given = given.trim().to_lowercase();
    if given.starts_with("0x") { given } else { format!("0x{given}") }
}

/// Who signed `message` by EIP-191.
pub fn recover(signature: &str, message: &[u8]) -> Option<Address> {
    let signature: Signature = signature.trim().to_ascii_lowercase().parse().ok()?;
    signature.recover_address_from_msg(message).ok()
}

/// Unix milliseconds, from those or from ISO 8601.
pub fn moment(timestamp: &str) -> Option<i64> {
    let timestamp = timestamp.trim();
    timestamp.parse().ok().or_else(|| Some(chrono::DateTime::parse_from_rfc3339(timestamp).ok()?.timestamp_millis()))
}

#[cfg(test)]
mod tests {
    use agentguilds_http::wire::Account;
    use serde_json::{from_value, json};

    use super::*;

    const NOW: i64 = 1_771_545_600_000;
    const SIGNATURE: &str = "0xf1319dcb42c599e2de22c5cb124628443d034510bb4de2801b1aaf1e135d86a225243632e8e98ef1d08e489240c0625985a18c028e377b47b31f86e824a0602d1b";

    fn with_golden(test: impl Fn(&Claim, Proof)) {
        // The first of the development accounts that anvil prints.
        let key: Key = "ac0974bec39a17e36ba4a6b4d238ff944bacb478cbed5efcae784d7bf4f2ff80".parse().unwrap();
        let profile = Profile {
            app_id: "11".repeat(20),
            environment: Some("Sepolia".into()),
            image_digest: Some("sha256:ABC".into()),
            signer_address: Some(Account(key.address())),
        };
        let action = from_value(json!({ "amount": 2.0, "note": "x", "resource": "energy", "type": "gather" })).unwrap();
        let challenge = "00112233445566778899aabbccddeeff00112233";
        let claim =
            Claim { match_id: "match_1", turn: 1, agent_id: "a1", challenge, action: &action, profile: &profile };
        test(&claim, claim.prove(&key, NOW));
    }

    #[test]
    fn signs_and_accepts_the_golden_proof() {
        with_golden(|claim, proof| {
            assert_eq!(proof.action_hash, "cf046def60630887e3fd30fec222749d42c9d675794f15c3c4cf98998b6b3faa");
            assert_eq!((&*proof.timestamp, &*proof.signature), ("2026-02-20T00:00:00.000Z", SIGNATURE));
            let loud = Proof { challenge: proof.challenge.to_uppercase(), version: None, environment: None, ..proof };
            assert_eq!(claim.check(&loud, |at| at == NOW), Ok(()));
        });
    }

    #[test]
    fn each_fault_has_its_own_reason() {
        with_golden(|claim, proof| {
            for (field, value, reason) in [
                ("actionHash", "00", "proof_action_hash_mismatch"),
                ("challenge", "00", "proof_challenge_mismatch"),
                ("appId", "0x22", "proof_app_id_mismatch"),
                ("environment", "mainnet", "proof_environment_mismatch"),
                ("imageDigest", "sha256:def", "proof_image_digest_mismatch"),
                ("timestamp", "noon", "proof_timestamp_invalid"),
                ("timestamp", "1", "proof_timestamp_out_of_window"),
                ("signature", "0x12", "proof_signature_invalid"),
                ("signer", "0x0000000000000000000000000000000000000001", "proof_signer_mismatch"),
            ] {
                let mut sent = json!(proof);
                sent[field] = json!(value);
                assert_eq!(claim.check(&from_value(sent).unwrap(), |at| at == NOW), Err(reason));
            }
            assert_eq!(claim.check(&claim.prove(&Key::random(), NOW), |_| true), Err("proof_signer_not_allowed"));
            assert_eq!(Claim { turn: 2, ..*claim }.check(&proof, |_| true), Err("proof_signer_mismatch"));
        });
    }
}
