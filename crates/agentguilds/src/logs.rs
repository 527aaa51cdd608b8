//! Logs go to standard error, as text or as one JSON object a line.

use std::io::IsTerminal;

use anyhow::{Result, bail};
use tracing_subscriber::EnvFilter;

use crate::env;

fn format() -> Option<String> {
    env::text("LOG_FORMAT").map(|format| format.to_lowercase())
}

pub fn are_json() -> bool {
    format().as_deref() == Some("json")
}

/// The MCP client logs every lost connection, which the town's runner reports in its own words. The pool logs every
/// slow wait for a connection, so a crowd of strangers could write thousands of lines a second.
const USUAL: &str = "warn,agentguilds=info,rmcp::transport::worker=off,rmcp::service=off,sqlx::pool::acquire=off";

/// The demo city's peers trade without end, and their every step would bury what it has to say.
fn usual() -> EnvFilter {
    let is_demo = std::env::args_os().nth(1).is_some_and(|command| command == "demo");
    if is_demo { format!("{USUAL},agentguilds_swarm=warn").into() } else { USUAL.into() }
}

pub fn start() -> Result<()> {
    let filter = env::text("RUST_LOG").and_then(|filter| EnvFilter::try_new(filter).ok());
    let logs = tracing_subscriber::fmt().with_env_filter(filter.unwrap_or_else(usual)).with_writer(std::io::stderr);
    match format().as_deref() {
        None | Some("text") => logs.with_ansi(std::io::stderr().is_terminal()).with_target(false).init(),
        Some("json") => {
            logs.json().flatten_event(true).init();
            std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
        }
        Some(_) => bail!("LOG_FORMAT must be text or json"),
    }
    Ok(())
}
