//! `analyst`: the oracle's panel, for its host and for those who sit on it.

mod funds;

use std::{collections::BTreeMap, path::PathBuf};

use agentguilds_guild::client::Api;
use agentguilds_http::wire::Account;
use agentguilds_oracle::{
    Accuracy,
    views::{Ratings, Terms, Vote},
};
use agentguilds_scanner::{
    eval::{column_name, read_labels},
    read_code,
};
use alloy::primitives::Bytes;
use anyhow::{Context, Result};
use clap::Subcommand;
use futures::{StreamExt, TryStreamExt, stream};
use serde_json::json;

use super::{
    Connection, Output,
    output::{note, table},
};
use crate::env;
use funds::Funds;

#[derive(Subcommand)]
pub enum Command {
    /// Each analyst's rating, measured accuracy and stake
    List,
    /// Seat an outside analyst. Needs the admin key
    Admit {
        name: String,
        /// Where each scan's evidence is posted
        #[arg(long)]
        url: String,
        /// The wallet that owns its stake and receives its earnings
        #[arg(long, value_name = "ADDRESS")]
        wallet: Account,
    },
    /// Unseat an outside analyst. Needs the admin key
    Dismiss { name: String },
    /// Measure every analyst on labelled tokens, and publish the figures. Needs the admin key
    Measure {
        /// A folder with labels.csv, whose `file` column names each token's bytecode
        dir: PathBuf,
        /// The column with 1 for a harmful token and 0 for a harmless one
        #[arg(long, value_name = "COLUMN", value_parser = env::trimmed::<String>)]
        label: String,
        /// What to call the set [default: the column]
        #[arg(long, value_name = "NAME")]
        set: Option<String>,
    },
    /// Add your USDC to a stake
    Stake {
        amount: String,
        /// Whose stake it becomes [default: your own]
        #[arg(long = "for", value_name = "ADDRESS")]
        analyst: Option<Account>,
    },
    /// Give a day's notice on your stake or, once that has run, take it out
    Unstake,
    /// Take USDC out of the host's purse. Needs the key of the oracle's owner or operator
    DrawPurse {
        amount: String,
        /// [default: that key's address]
        #[arg(long, value_name = "ADDRESS")]
        to: Option<Account>,
    },
}

impl Command {
    pub async fn run(self, connection: &Connection) -> Result<Output> {
        match self {
            Self::List => {}
            Self::Admit { name, url, wallet } => {
                let admission = json!({ "name": name, "url": url, "wallet": wallet });
                host(connection)?.post::<Ratings>("/api/oracle/admit", &admission).await?;
            }
            Self::Dismiss { name } => {
                host(connection)?.post::<Ratings>("/api/oracle/dismiss", &json!({ "name": name })).await?;
            }
            Self::Measure { dir, label, set } => {
                let tokens = labelled(&dir, &label)?;
                return measure(&host(connection)?, tokens, set.unwrap_or(label)).await;
            }
            Self::Stake { amount, analyst } => return Funds::open(connection).await?.stake(&amount, analyst).await,
            Self::Unstake => return Funds::open(connection).await?.unstake().await,
            Self::DrawPurse { amount, to } => {
                return Funds::open(connection).await?.draw(&connection.api()?, &amount, to).await;
            }
        }
        list(&connection.api()?).await
    }
}

fn host(connection: &Connection) -> Result<Api> {
    let in_folder = || std::fs::read_to_string(connection.data_dir().join("admin.key")).ok();
    let key = env::text("ADMIN_API_KEY").or_else(in_folder);
    Ok(connection
        .api()?
        .with_admin_key(key.context("Set ADMIN_API_KEY, or name the market's --data-dir")?.trim().into()))
}

async fn list(api: &Api) -> Result<Output> {
    let Ratings { agents, .. } = api.bare("/elo").await?;
    let Terms { stakes, .. } = api.get("/api/oracle", &json!({})).await?;
    let rows = agents.iter().map(|agent| {
        [
            agent.name.clone(),
            agent.method.clone(),
            agent.elo.to_string(),
            format!("{}/{}", agent.wins, agent.queries),
            agent.measured_accuracy.map_or("not measured".into(), |percent| format!("{percent}%")),
            stakes.get(&agent.name).map_or("none".into(), |stake| format!("{stake} USDC")),
            agent.wallet.to_string(),
        ]
    });
    let text = table(["Analyst", "Method", "ELO", "Agreed", "Accuracy", "Stake", "Wallet"], rows, "");
    Ok(Output::new(&json!({ "analysts": agents, "stakes": stakes }), text))
}

/// Each token's code, and whether it is harmful.
fn labelled(dir: &std::path::Path, label: &str) -> Result<Vec<(Bytes, bool)>> {
    let column = column_name(label);
    let mut tokens = Vec::new();
    for sample in read_labels(dir, &|name| name == column, &format!("it has no column named `{label}`"))? {
        if let Some(harmful) = sample.labels.get(&column) {
            tokens.push((read_code(&sample.file)?.into(), *harmful));
        }
    }
    Ok(tokens)
}

async fn measure(api: &Api, tokens: Vec<(Bytes, bool)>, set: String) -> Result<Output> {
    note(format!("Asking every analyst about {} tokens.", tokens.len()));
    let trials = stream::iter(tokens).map(async |(code, harmful)| {
        api.post::<Vec<Vote>>("/api/oracle/trial", &json!({ "code": code })).await.map(|votes| (votes, harmful))
    });
    let mut analysts = BTreeMap::new();
    for (votes, harmful) in trials.buffer_unordered(2).try_collect::<Vec<_>>().await? {
        for vote in votes {
            let blank = || Accuracy { set: set.clone(), ..Accuracy::default() };
            analysts.entry(vote.name).or_insert_with(blank).count(harmful, vote.verdict);
        }
    }
    api.post::<Ratings>("/api/oracle/accuracy", &json!({ "analysts": analysts })).await?;
    let rows = analysts.iter().map(|(name, own)| {
        [
            name.clone(),
            format!("{}%", own.percent().unwrap_or_default()),
            format!("{}/{}", own.caught, own.harmful),
            format!("{}/{}", own.cleared, own.harmless),
            own.false_scams.to_string(),
        ]
    });
    let header = ["Analyst", "Accuracy", "Harmful flagged", "Harmless cleared", "Harmless called SCAM"];
    Ok(Output::new(&analysts, table(header, rows, "")))
}
