//! `doctor`: what would stop a market, or should worry its host. It takes no lock and writes nothing.

mod chain;
mod market;
mod outposts;
mod report;
mod services;
mod settings;
mod storage;

use anyhow::Result;
use clap::Args;

use crate::cli::{Connection, Output};
use report::Report;

#[derive(Args)]
#[command(after_help = "Run it with the server's settings and data folder. It exits 1 on a fault, and 0 on a warning.")]
pub struct Doctor {
    /// Also send a test message to wherever alerts go
    #[arg(long)]
    test_alerts: bool,
}

impl Doctor {
    pub async fn run(self, connection: &Connection) -> Result<Output> {
        let (mut report, data_dir) = (Report::default(), connection.data_dir());
        settings::check(&mut report);
        let deployment = storage::check_folder(&mut report, &data_dir);
        // Read before the chain, or a running server's index would seem to be ahead of it.
        let mut records = storage::check_database(&mut report, &data_dir, deployment.as_ref()).await;
        let registry = connection.registry.or(deployment.as_ref().map(|known| known.contracts.guild_registry));
        let server = services::check_server(&mut report, connection, registry).await;
        if let Some(subject) = chain::check(&mut report, connection, deployment.clone(), server.as_ref()).await {
            if !subject.network.development {
                settings::check_for_real_money(&mut report);
            }
            market::check(&mut report, &subject, records.as_mut(), server.as_ref()).await;
        }
        if let Some(deployment) = &deployment {
            outposts::check(&mut report, deployment, records.as_mut(), server.as_ref()).await;
        }
        if let Some(records) = records {
            records.snapshot.close().await?;
        }
        services::check_models(&mut report).await;
        services::check_alerts(&mut report, self.test_alerts).await;
        settings::check_names(&mut report);
        Ok(report.into_output())
    }
}
