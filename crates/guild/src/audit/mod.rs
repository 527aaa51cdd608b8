//! Rebuilds a market from the chain alone, and compares it with what a server says.
//!
//! The market moves while it is audited. So a claim is upheld if it was true at any block between
//! the start of the audit and the moment that the last claim had been read.

mod claims;
mod replica;

use std::time::Duration;

use agentguilds_contracts::usdc::balanceOfCall;
use agentguilds_http::wire::{Account, Coins};
use alloy::primitives::{U64, U256};
use serde::Serialize;
use serde_json::Value;

use crate::{
    career::Career,
    client::{Api, Error, Result, Venue},
    money::Usdc,
};
use claims::Claim;
use replica::Replica;

/// What an audit found.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub block: u64,
    pub guilds: u64,
    pub agents: u64,
    pub missions: u64,
    /// Public texts whose hashes were checked.
    pub texts: u64,
    /// What the registry holds, and what its logs say that it owes.
    pub held: Coins,
    pub owed: Coins,
    pub usdc_held: Usdc,
    pub usdc_owed: Usdc,
    /// Empty if the server agrees with the chain.
    pub findings: Vec<String>,
}

/// `careers` is given the agents, and reads the guilds' part of their passports and of any others.
pub async fn audit(
    api: &Api,
    venue: &Venue,
    careers: impl AsyncFnOnce(Vec<Account>) -> Result<Vec<(Account, Option<Career>)>>,
) -> Result<Report> {
    let mut replica = Replica::new(venue).await?;
    replica.advance(&mut Vec::new()).await?;
    let mut findings = Vec::new();
    if !reaches(api, replica.block()).await? {
        findings.push(format!("The server has not indexed block {}", replica.block()));
    }

    let (served, token) = (api.config().await?.contracts.usdc, venue.usdc().await?);
    if let Some(served) = served.filter(|served| token.is_some_and(|token| token != served.0)) {
        findings.push(format!("The server names {served} as USDC, but that is not the registry's token"));
    }

    let gathered = claims::gather(api, &mut replica).await?;
    findings.extend(gathered.findings);
    let mut open = gathered.claims;
    let agents = replica.ledger.agents.loaded().map(|agent| Account(agent.address)).collect();
    open.extend(careers(agents).await?.into_iter().flat_map(claims::of_career));
    replica.strike_upheld(&mut open).await?;
    replica.advance(&mut open).await?;
    for Claim { topic, value } in &open {
        let differences = differences("", value, &replica.truth(topic).await?);
        findings.extend(differences.into_iter().map(|difference| format!("{topic}: {difference}")));
    }

    let totals = replica.totals().await?;
    let held: U256 = venue.rpc.request("eth_getBalance", (venue.registry, U64::from(replica.block()))).await?;
    let (held, owed) = (Coins(held), Coins(totals.native.owed()));
    // Anyone can force coins on a contract, so only a shortfall is a fault.
    if held < owed {
        findings.push(format!("The registry holds {} but owes {}", held.label(), owed.label()));
    }
    let (usdc_held, usdc_owed) = (usdc_held(venue, replica.block()).await?, Usdc(totals.usdc.owed()));
    if usdc_held < usdc_owed {
        findings.push(format!("The registry holds {} but owes {}", usdc_held.label(), usdc_owed.label()));
    }
    let (guilds, agents, missions) = (totals.guilds, totals.agents, totals.missions);
    Ok(Report {
        block: replica.block(),
        guilds,
        agents,
        missions,
        texts: gathered.texts,
        held,
        owed,
        usdc_held,
        usdc_owed,
        findings,
    })
}

async fn usdc_held(venue: &Venue, block: u64) -> Result<Usdc> {
    let Some(token) = venue.usdc().await? else { return Ok(Usdc::default()) };
    Ok(Usdc(venue.rpc.view_at(token, &balanceOfCall { account: venue.registry }, block.into()).await?))
}

/// Gives the server half a minute to index `block`.
async fn reaches(api: &Api, block: u64) -> Result<bool> {
    for _ in 0..150 {
        if api.bare::<Value>("/health").await?["indexedBlock"].as_u64().is_some_and(|indexed| indexed >= block) {
            return Ok(true);
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    Ok(false)
}

/// Each place where `claimed` is not `true_value`.
pub fn differences(path: &str, claimed: &Value, true_value: &Value) -> Vec<String> {
    match (claimed, true_value) {
        _ if claimed == true_value => Vec::new(),
        (Value::Object(claimed), Value::Object(truth)) => {
            let at = |(key, value): (&String, &Value)| {
                differences(&format!("{path}.{key}"), claimed.get(key).unwrap_or(&Value::Null), value)
            };
            truth.iter().flat_map(at).collect()
        }
        (Value::Null, _) if path.is_empty() => vec!["the server leaves it out".into()],
        (_, Value::Null) if path.is_empty() => vec!["the server lists it, but it is not on the chain".into()],
        _ => vec![format!(
            "the server says {} is {claimed}, but the chain says {true_value}",
            path.strip_prefix('.').unwrap_or("it")
        )],
    }
}

impl From<crate::ledger::Error> for Error {
    fn from(error: crate::ledger::Error) -> Self {
        Self::new("bad_chain", format!("The chain's logs do not add up: {error}"))
    }
}

impl From<agentguilds_store::Error> for Error {
    fn from(error: agentguilds_store::Error) -> Self {
        crate::ledger::Error::from(error).into()
    }
}
