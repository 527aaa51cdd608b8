//! The doors for other software: `/mcp`, `/skill.md` and A2A.

use agentguilds_chain::Asset;
use agentguilds_guild::{
    Hiring, a2a,
    client::{Api, Venue},
    mcp::{Cap, Desk},
};
use agentguilds_http::{admin::AdminKey, wire::Coins};
use agentguilds_mcp::{Reach, Server, ToolSet, skill};
use agentguilds_store::Db;
use anyhow::Result;
use axum::Router;

use crate::env;

/// The most of the host's money that the admin key may spend through `/mcp` and A2A in a day.
const ADMIN_CAP: &str = "MCP_ADMIN_CAP";

/// `anyone` reaches the routes in this process with no privilege, and `host` with the admin key.
pub struct Doors {
    pub anyone: Api,
    pub host: Api,
    pub hiring: Hiring,
    pub admin: AdminKey,
    pub venue: Venue,
    pub db: Db,
    /// The server's own address, as users reach it.
    pub url: String,
    /// The server listens on loopback only, and has no public URL.
    pub local_only: bool,
    pub stopping: tokio_util::sync::CancellationToken,
}

/// `others` are the other systems' tools.
pub async fn routes(doors: Doors, others: Vec<ToolSet>) -> Result<Router> {
    let Doors { anyone, host, hiring, admin, venue, db, url, local_only, stopping } = doors;
    let limit = env::parsed(ADMIN_CAP)?.unwrap_or(Coins(Asset::NATIVE.coins(1)));
    let guilds = Desk::of_server(anyone, host, venue, Cap::new(limit, ADMIN_CAP).kept_in(db).await?);
    let reach = if local_only { Reach::Loopback(url.parse()?) } else { Reach::Public };
    let tools = Server::new([guilds.tools()].into_iter().chain(others));
    let a2a = a2a::Door::new(hiring, tools.clone(), admin, url.clone(), stopping.clone());
    Ok(tools.routes(admin, reach, stopping).merge(skill::routes(&url)).merge(a2a::router().with_state(a2a.into())))
}
