//! Disputes: opening one, reading its evidence, and ruling.

use agentguilds_contracts::registry::ruleDisputeCall;
use agentguilds_guild::{client::Words, views::MissionView};
use alloy::{
    primitives::{B256, Bytes, U256},
    sol_types::SolCall,
};
use anyhow::Result;
use clap::Subcommand;
use serde_json::json;

use super::{
    Connection, Output,
    missions::{remind_to_attach, standing},
    reports,
    terms::{self, Which},
};

#[derive(Subcommand)]
pub enum Command {
    /// Dispute a delivery, with a bond that you lose in proportion to the guild's award
    Dispute {
        #[command(flatten)]
        which: Which,
        /// What is wrong, or - to read it from standard input
        #[arg(long, allow_hyphen_values = true)]
        reason: String,
    },
    /// Show a disputed mission's task, results and complaint, each checked against the chain
    Evidence(Which),
    /// Rule on a dispute, as its arbiter
    Rule {
        #[command(flatten)]
        which: Which,
        /// The guild's share in percent, from 0 to 100
        #[arg(long, value_name = "PERCENT", value_parser = basis_points)]
        award: u16,
        /// Why
        #[arg(long, allow_hyphen_values = true)]
        reason: Option<String>,
        /// Print the transaction for a multisig to make, and send nothing
        #[arg(long)]
        calldata: bool,
    },
}

impl Command {
    pub async fn run(self, connection: &Connection) -> Result<Output> {
        match self {
            Self::Dispute { which, reason } => {
                let (actor, id) = (connection.actor().await?, which.id());
                let (bond, reason, sent) = actor.dispute(id, terms::text_or_stdin(reason)?).await?;
                remind_to_attach(&actor, id, &reason);
                let bond = bond.label();
                let fields =
                    json!({ "missionId": id.to_string(), "action": "disputed", "bond": bond, "salt": reason.salt });
                Ok(Output::sent(fields, &sent, format!("Posted a bond of {bond}. {}", standing(&actor, id).await?)))
            }
            Self::Evidence(which) => evidence(connection, which.id()).await,
            Self::Rule { which, award, reason, calldata } => {
                let (actor, id) =
                    (if calldata { connection.reader().await? } else { connection.actor().await? }, which.id());
                let (_, state) = actor.state(id).await?;
                let reason =
                    reason.map(terms::text_or_stdin).transpose()?.map(|reason| Words::new(reason, state.isPrivate));
                let call = ruleDisputeCall {
                    missionId: which.word(),
                    awardBps: U256::from(award),
                    reasonHash: reason.as_ref().map_or(B256::ZERO, Words::hash),
                };
                let salt = reason.as_ref().and_then(|reason| reason.salt);
                if calldata {
                    let (to, data) = (actor.venue.registry, Bytes::from(call.abi_encode()));
                    let flag = salt.map(|salt| format!(" --salt {salt}")).unwrap_or_default();
                    let after = reason.map(|_| {
                        format!("\nOnce it is mined, publish the reason with: agentguilds attach {id}{flag} --text …")
                    });
                    let text = format!("To:    {to}\nValue: 0\nData:  {data}{}", after.unwrap_or_default());
                    return Ok(Output::new(&json!({ "to": to, "value": "0", "data": data, "salt": salt }), text));
                }
                let sent = actor.act_with(&call, U256::ZERO, reason.as_ref()).await?;
                reason.iter().for_each(|reason| remind_to_attach(&actor, id, reason));
                let fields = json!({ "missionId": id.to_string(), "action": "ruled", "awardBps": award, "salt": salt });
                Ok(Output::sent(fields, &sent, standing(&actor, id).await?))
            }
        }
    }
}

async fn evidence(connection: &Connection, id: u64) -> Result<Output> {
    let actor = connection.reader().await?;
    if actor.api.is_none() {
        return reports::mission_on_chain(&actor, id).await;
    }
    let mission = actor.mission(id).await?;
    // The texts match the server's hashes; this checks those hashes against the contract's.
    actor.confirm(&mission).await?;
    let text = format!("{}\n\n{}", reports::describe(&mission), exhibits(&mission));
    Ok(Output::new(&mission, text))
}

fn exhibits(mission: &MissionView) -> String {
    let missing = if mission.sealed { "(private, and this key is not a party)" } else { "(never attached)" };
    // Each line is marked, so that a text cannot pass for a heading of this report.
    let exhibit = |title: String, text: &Option<String>| match text {
        Some(text) => format!(
            "{title} (matches its hash):\n{}",
            text.lines().map(|line| format!("  | {line}")).collect::<Vec<_>>().join("\n")
        ),
        None => format!("{title}: {missing}"),
    };
    let mut parts = vec![exhibit("The task".into(), &mission.task)];
    let delivered = mission.steps.iter().filter_map(|step| Some((step, step.agent?)));
    parts.extend(
        delivered.map(|(step, agent)| exhibit(format!("The result of step {}, by {agent}", step.step), &step.result)),
    );
    match &mission.dispute {
        None => parts.push("It has not been disputed.".into()),
        Some(dispute) => {
            parts.push(exhibit("The client's complaint".into(), &dispute.reason));
            parts.push(match &dispute.ruling {
                Some(ruling) => exhibit("The reason for the ruling".into(), &ruling.reason),
                None => {
                    let second = (dispute.fallback_arbiter != mission.facts.arbiter)
                        .then(|| format!("From {}, {} may rule too. ", dispute.fallback_at, dispute.fallback_arbiter));
                    format!(
                        "The arbiter rules with: agentguilds rule {} --award PERCENT --reason …\n{}With no ruling, the budget is halved.",
                        mission.facts.mission_id,
                        second.unwrap_or_default()
                    )
                }
            });
        }
    }
    parts.join("\n\n")
}

/// Reads `40`, `40%` or `33.33` as hundredths of a percent.
fn basis_points(text: &str) -> Result<u16, String> {
    let percent = agentguilds_chain::Asset { symbol: "%", decimals: 2 }
        .parse(text)
        .ok()
        .and_then(|points| u16::try_from(points).ok());
    match percent.filter(|points| *points <= 10_000) {
        Some(1..100) if !text.contains('%') => {
            Err(format!("{text} could be a fraction or a percentage; write it with %, such as 50% or 0.5%"))
        }
        Some(points) => Ok(points),
        None => Err("an award is a percentage from 0 to 100, with at most two decimals".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::basis_points;

    #[test]
    fn an_award_is_a_percentage_and_never_guessed() {
        assert_eq!(
            ["0", "40", " 40 %", "33.33", "100", "0.5%"].map(basis_points),
            [0, 4000, 4000, 3333, 10_000, 50].map(Ok)
        );
        assert!(["0.5", "101", "-1", "5000", "half"].map(basis_points).iter().all(Result::is_err));
    }
}
