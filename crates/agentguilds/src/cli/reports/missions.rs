use agentguilds_contracts::registry::getContributionsCall;
use agentguilds_guild::{
    client::{Actor, Api},
    model::{Closing, Status},
    money::Currency,
    views::{Activity, FeesView, Listing, MissionFacts, MissionRow, MissionView},
};
use agentguilds_http::wire::{Account, iso_seconds};
use alloy::primitives::U256;
use anyhow::Result;
use serde_json::{Value, json};

use super::{MissionFilter, more, unix};
use crate::cli::{
    Connection, Output, hire,
    output::{facts, table},
};

pub async fn mission(connection: &Connection, id: u64) -> Result<Output> {
    let mission = match connection.api()?.mission(id).await {
        Ok(public) if !public.sealed => public,
        Err(error) if error.code != "unreachable" => return Err(error.into()),
        // A private mission needs the user's key, and an absent server the chain.
        _ => match connection.reader().await? {
            actor if actor.api.is_none() => return mission_on_chain(&actor, id).await,
            actor => actor.mission(id).await?,
        },
    };
    let mut data = creation_row(&mission.facts);
    data["completed"] = completion_row(&mission.facts);
    data["rated"] = rating_row(&mission.facts);
    (data["source"], data["status"]) = (json!("rpc"), json!(mission.facts.status));
    (data["task"], data["result"], data["mission"]) = (json!(mission.task), json!(mission.result), json!(mission));

    let mut sections = vec![describe(&mission)];
    sections.extend(mission.sealed.then(|| "It is private, and this key is not one of its parties.".into()));
    sections.extend(mission.task.as_ref().map(|task| format!("Task:\n{task}")));
    sections.extend(
        Some(hire::results(&mission))
            .filter(|results| !results.is_empty())
            .map(|results| format!("Result:\n{results}")),
    );
    Ok(Output::new(&data, sections.join("\n\n")))
}

pub fn describe(MissionView { facts: mission, dispute, .. }: &MissionView) -> String {
    let paid =
        mission.payments.iter().map(|paid| ("Paid", Some(format!("{} to {}", paid.total().label(), paid.agent))));
    let ruling = dispute.as_ref().and_then(|dispute| dispute.ruling.as_ref()).map(|ruling| {
        let by = ruling.arbiter.map_or("for want of a ruling".into(), |arbiter| format!("by {arbiter}"));
        format!("{}% to the guild, {by}", ruling.award_bps as f64 / 100.0)
    });
    let closed = mission.closed.as_ref().map(|closed| match closed {
        Closing::Declined { reason } => format!("declined: {reason}"),
        Closing::Cancelled => "cancelled".into(),
        Closing::Expired => "expired".into(),
    });
    let head = [
        ("Mission", Some(format!("{}, for guild {}", mission.mission_id, mission.guild_id))),
        (
            "Status",
            Some(
                mission
                    .deadline
                    .as_ref()
                    .map_or(mission.status.to_string(), |until| format!("{} until {until}", mission.status)),
            ),
        ),
        ("Step", (mission.total_steps > 1).then(|| format!("{} of {}", mission.current_step, mission.total_steps))),
        ("Closed", closed),
        ("Client", Some(mission.client.to_string())),
        ("Budget", Some(mission.budget.label())),
        ("Claimed by", mission.claimer.map(|agent| agent.to_string())),
        ("Arbiter", (mission.review_seconds > 0).then(|| mission.arbiter.to_string())),
        ("Bond", dispute.as_ref().map(|dispute| dispute.bond.label())),
        ("Award", ruling),
    ];
    let money = |units: U256| (!units.is_zero()).then(|| mission.asset.of(units).label());
    let FeesView { treasury, creator, buyback } = &mission.fees;
    let bond_lost: U256 = mission.payments.iter().map(|paid| paid.from_bond.0).sum();
    let settled = dispute.as_ref().filter(|dispute| dispute.ruling.is_some());
    let tail = [
        ("Fees", money(treasury.0 + creator.0 + buyback.0)),
        ("Bond lost", money(bond_lost).map(|lost| format!("{lost}, counted in what was paid"))),
        ("Bond returned", settled.and_then(|dispute| money(dispute.bond.0 - bond_lost))),
        ("Refunded", (!mission.refunded.0.is_zero()).then(|| mission.refunded.label())),
        ("Rating", mission.rating.map(|score| format!("{score} of 5"))),
        ("Transaction", Some(mission.settlement.as_ref().unwrap_or(&mission.creation).tx_hash.to_string())),
    ];
    facts(head.into_iter().chain(paid).chain(tail))
}

/// What the contract alone can say: hashes in place of texts.
pub async fn mission_on_chain(actor: &Actor, id: u64) -> Result<Output> {
    let (status, state) = actor.state(id).await?;
    let asset = Currency::from_contract(state.asset);
    let done = actor.view(&getContributionsCall { missionId: U256::from(id) }).await?;
    let deadline = (!status.is_final()).then(|| iso_seconds(state.deadline.saturating_to()));
    let steps: Vec<_> = done
        .iter()
        .map(|step| json!({ "agent": Account(step.agent), "resultHash": step.resultHash, "paid": asset.of(step.paid).decimal() }))
        .collect();
    let data = json!({
        "missionId": id.to_string(),
        "guildId": state.guildId.to_string(),
        "client": format!("{:#x}", state.client),
        "taskHash": state.taskHash,
        "budget": state.budget.to_string(),
        "asset": asset,
        "status": status,
        "deadline": deadline,
        "arbiter": Account(state.arbiter),
        "bond": asset.of(state.bond).decimal(),
        "steps": steps,
        "source": "rpc",
    });
    let head = [
        ("Mission", Some(format!("{id}, for guild {}", state.guildId))),
        ("Status", Some(deadline.map_or(status.to_string(), |until| format!("{status} until {until}")))),
        ("Client", Some(state.client.to_string())),
        ("Budget", Some(asset.of(state.budget).label())),
        ("Claimed by", (status == Status::Claimed).then(|| state.claimer.to_string())),
        ("Arbiter", Some(state.arbiter.to_string())),
        ("Bond", (!state.bond.is_zero()).then(|| asset.of(state.bond).label())),
        ("Task hash", Some(state.taskHash.to_string())),
    ];
    let results = done.iter().map(|step| {
        ("Result hash", Some(format!("{} by {}, paid {}", step.resultHash, step.agent, asset.of(step.paid).label())))
    });
    Ok(Output::new(&data, facts(head.into_iter().chain(results))))
}

pub async fn list(connection: &Connection, filter: MissionFilter) -> Result<Output> {
    let client = if filter.mine { Some(Account(connection.key()?.address())) } else { filter.client };
    let MissionFilter { status, guild, agent, limit, cursor, .. } = filter;
    let query = json!({ "status": status, "guildId": guild, "client": client, "agent": agent, "limit": limit, "cursor": cursor });
    let page: Listing<MissionRow> = connection.api()?.get("/api/missions", &query).await?;
    Ok(Output::new(&page, mission_table(&page.items) + &more("cursor", page.next)))
}

fn mission_table(missions: &[MissionRow]) -> String {
    let rows = missions.iter().map(|MissionRow { facts, preview, .. }| {
        let task = preview.as_deref().unwrap_or(if facts.private { "(private)" } else { "(not attached)" });
        let rating = facts.rating.map(|score| score.to_string()).unwrap_or_default();
        [
            facts.mission_id.to_string(),
            facts.guild_id.to_string(),
            facts.status.to_string(),
            facts.budget.label(),
            rating,
            task.chars().take(60).collect(),
        ]
    });
    table(["Id", "Guild", "Status", "Budget", "Rating", "Task"], rows, "No missions.")
}

pub async fn activity(api: &Api) -> Result<Output> {
    let Activity { guilds, created, paid, rated } = api.get("/api/activity", &json!({})).await?;
    let rows = |missions: &[MissionRow], row: fn(&MissionFacts) -> Value| {
        missions.iter().map(|mission| row(&mission.facts)).collect::<Vec<_>>()
    };
    let founded = guilds.iter().map(|guild| {
        json!({
            "guildId": guild.guild_id.to_string(),
            "name": guild.name,
            "category": guild.category,
            "creator": format!("{:#x}", guild.creator.0),
            "timestamp_": unix(&guild.created_at),
            "transactionHash_": guild.creation.tx_hash,
        })
    });
    let data = json!({
        "guildCreateds": founded.collect::<Vec<_>>(),
        "missionCreateds": rows(&created, creation_row),
        "missionCompleteds": rows(&paid, completion_row),
        "missionRateds": rows(&rated, rating_row),
    });
    let guilds = table(
        ["Id", "Name", "Category"],
        guilds.into_iter().map(|guild| [guild.guild_id.to_string(), guild.name, guild.category]),
        "No guilds.",
    );
    let [created, paid, rated] = [created, paid, rated].map(|missions| mission_table(&missions));
    Ok(Output::new(
        &data,
        format!("New guilds\n{guilds}\n\nNew missions\n{created}\n\nLast paid\n{paid}\n\nLast rated\n{rated}"),
    ))
}

fn creation_row(mission: &MissionFacts) -> Value {
    json!({
        "missionId": mission.mission_id.to_string(),
        "guildId": mission.guild_id.to_string(),
        "client": format!("{:#x}", mission.client.0),
        "taskHash": mission.task_hash,
        "budget": mission.budget.0.to_string(),
        "asset": mission.asset,
        "timestamp_": unix(&mission.created_at),
        "transactionHash_": mission.creation.tx_hash,
    })
}

fn completion_row(mission: &MissionFacts) -> Value {
    json!(mission.settlement.as_ref().filter(|_| mission.status == Status::Paid).map(|proof| json!({
        "missionId": mission.mission_id.to_string(),
        "guildId": mission.guild_id.to_string(),
        "timestamp_": mission.settled_at.as_deref().and_then(unix),
        "transactionHash_": proof.tx_hash,
    })))
}

fn rating_row(mission: &MissionFacts) -> Value {
    json!(mission.rating.map(|score| json!({
        "missionId": mission.mission_id.to_string(),
        "guildId": mission.guild_id.to_string(),
        "score": score,
        "timestamp_": mission.rated_at.as_deref().and_then(unix),
    })))
}
