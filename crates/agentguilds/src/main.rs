//! The `agentguilds` binary: the server, and the commands that use one.

mod cli;
mod demo;
mod env;
mod logs;
mod passport;
mod server;
mod xmtp;

use std::process::ExitCode;

fn main() -> ExitCode {
    start().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn start() -> anyhow::Result<ExitCode> {
    agentguilds_scanner::isolate()?;
    env::load()?;
    logs::start()?;
    Ok(tokio::runtime::Runtime::new()?.block_on(cli::run()))
}
