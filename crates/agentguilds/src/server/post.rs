//! The two parts that a server can have. The leader runs every system; a standby only reads the guilds.

use std::time::Duration;

use agentguilds_chain::sender::Sender;
use agentguilds_devnet::Access;
use agentguilds_guild::{Broker, ChatModel, Hiring, Market, Setup, client::Api};
use agentguilds_http::{
    Host,
    discovery::{Config, WalletConnect},
    signed,
    stream::EventStream,
};
use agentguilds_store::{Db, allowance, events};
use anyhow::Result;
use axum::Router;
use tokio::{sync::oneshot, task::JoinSet};
use tokio_util::sync::CancellationToken;

use super::{
    alerts, doors,
    faucet::Faucet,
    ground::Ground,
    house::{self, House},
    links, openapi, payments, system,
    vitals::Vitals,
    wings::{self, Site},
};
use crate::env;

/// The routes and tasks of one part. Dropping it stops the tasks.
pub struct Post {
    pub routes: Router,
    /// The host's own way in.
    pub api: Api,
    /// None of them may end.
    pub tasks: JoinSet<()>,
    /// Fires once the index has caught up and the house is at work.
    pub warm: Option<oneshot::Receiver<()>>,
    stopping: CancellationToken,
}

impl Drop for Post {
    fn drop(&mut self) {
        self.stopping.cancel();
    }
}

impl Post {
    /// `db` is fenced, if other servers share it.
    pub async fn leader(ground: &Ground, db: Db, stream: EventStream, stopping: CancellationToken) -> Result<Self> {
        let Ground { chain, venue, folder, url, admin, demo, local_only, .. } = ground;
        let mut tasks = JoinSet::new();
        let (host, sending) = host(ground, db.clone(), stopping.clone()).await?;
        tasks.spawn(sending);
        let (market, working) = Market::open(setup(ground, &host)?);
        let mut site = Site {
            till: payments::till(&host, chain.deployment.contracts.usdc.map(|usdc| usdc.0), *demo)?,
            senders: vec![host.operator.clone()],
            host,
            folder,
            contracts: chain.deployment.contracts.clone(),
            demo: *demo,
            house: ground.house,
            v4: chain.v4,
            operator_key: chain.coordinator.clone(),
            guild_token: None,
            minter: None,
            capped_faucet: None,
            systems: links::Systems::default(),
            tasks: &mut tasks,
        };
        let faucet = match (&chain.embedded, chain.deployment.contracts.usdc) {
            (Some((_, key)), Some(usdc)) => Some(Faucet {
                sender: site.sender(key.clone()).await?,
                usdc: usdc.0,
                db: db.clone(),
                capped: site.host.capped,
                guild_token: None,
            }),
            _ => None,
        };
        site.minter = faucet.as_ref().map(|faucet| faucet.sender.clone());
        let (hiring, resuming) = Hiring::open(Broker(market.clone()), site.till.clone());
        let wings = wings::open(&mut site, &market, &ground.outposts).await?;
        let links = links::open(&mut site, &market, venue, &ground.admin_secret).await?;
        site.tasks.spawn(alerts::watch(&site, ground.metrics.clone())?);
        let Site { guild_token, capped_faucet, contracts, .. } = site;
        tasks.spawn(working);
        tasks.spawn(resuming);
        tasks.spawn(sweep(db.clone()));

        let guild_token = guild_token.map(|exchange| (exchange, venue.rpc.clone()));
        let system = system::System {
            config: Config {
                chain_id: chain.network.chain_id,
                rpc_url: chain.public_url.clone(),
                contracts,
                first_block: venue.first_block,
                embedded: chain.embedded.is_some(),
                development: chain.network.development,
                symbol: chain.network.profile.symbol.into(),
                transaction_url: ground.transaction_url.clone(),
                demo: *demo,
                telegram_bot: env::text("TG_BOT_USERNAME").map(|name| name.trim_start_matches('@').to_owned()),
                wallet_connect: env::text("WALLETCONNECT_PROJECT_ID")
                    .map(|project_id| WalletConnect { project_id, relay_url: env::text("WALLETCONNECT_RELAY_URL") }),
                version: env!("CARGO_PKG_VERSION").into(),
                unavailable_guilds: Vec::new(),
                elsewhere: ground.outposts.iter().map(|(system, outpost)| (*system, outpost.place.clone())).collect(),
            },
            public_url: ground.public_url.clone(),
            market: market.clone(),
            devnet: chain.embedded.as_ref().map(|(devnet, _)| devnet.clone()),
            access: if *local_only { Access::Developer } else { Access::Public },
            faucet: faucet.map(|faucet| Faucet { guild_token, ..faucet }),
            capped_faucet,
        };
        let routes = openapi::common_routes(Vitals::new(ground, market.clone(), true, stopping.clone())?, stream)
            .merge(openapi::leader_routes(hiring.clone(), system.into()))
            .merge(wings.routes)
            .merge(links.routes);
        let anyone = Api::local(routes.clone())?;
        let api = anyone.clone().with_admin_key(ground.admin_secret.clone());
        let doors = doors::Doors {
            anyone,
            host: api.clone(),
            hiring,
            admin: *admin,
            venue: venue.clone(),
            db,
            url: url.clone(),
            local_only: *local_only,
            stopping: stopping.clone(),
        };
        let doors = doors::routes(doors, wings.tools.into_iter().chain(links.tools).collect()).await?;
        let routes = with_city(routes.merge(doors), &api);

        let (ready, warm) = oneshot::channel();
        let house = ground.house.then(|| House::new(folder, &api, venue, ground.model.clone(), *demo)).transpose()?;
        tasks.spawn(house::run(house, market, ready));
        Ok(Self { routes, api, tasks, warm: Some(warm), stopping })
    }

    pub async fn standby(ground: &Ground, stream: EventStream, stopping: CancellationToken) -> Result<Self> {
        // The key's queue is never run, so nothing here can send from it.
        let (host, _) = host(ground, ground.db.clone(), stopping.clone()).await?;
        let (market, watching) = Market::watch(setup(ground, &host)?);
        let routes = openapi::common_routes(Vitals::new(ground, market, false, stopping.clone())?, stream);
        let api = Api::local(routes.clone())?;
        Ok(Self { routes: with_city(routes, &api), api, tasks: JoinSet::from_iter([watching]), warm: None, stopping })
    }
}

/// Returns the task that sends the coordinator's transactions too.
async fn host(
    ground: &Ground,
    db: Db,
    stopping: CancellationToken,
) -> Result<(Host, impl Future<Output = ()> + use<>)> {
    let (rpc, network) = (ground.chain.rpc.clone(), ground.chain.network.clone());
    let (operator, sending) =
        Sender::open(ground.chain.coordinator.clone(), rpc.clone(), network.clone(), db.clone()).await?;
    let host = Host {
        db,
        rpc,
        network,
        first_block: ground.venue.first_block,
        operator,
        admin: ground.admin,
        url: ground.url.clone(),
        transaction_url: ground.transaction_url.clone(),
        local_only: ground.local_only,
        capped: ground.rate.is_some(),
        stopping,
    };
    Ok((host, sending))
}

fn setup(ground: &Ground, host: &Host) -> Result<Setup> {
    let chat_calls = env::parsed("CHAT_MODEL_CALLS_PER_DAY")?.unwrap_or(500);
    Ok(Setup {
        db: host.db.clone(),
        rpc: host.rpc.clone(),
        registry: ground.venue.registry,
        first_block: host.first_block,
        sender: host.operator.clone(),
        admin: host.admin,
        explorer: ground.venue.explorer.clone(),
        gas_caps: payments::gas_caps(host)?,
        keeper_gas: payments::keeper_gas(host)?,
        v4: ground.chain.v4,
        network: host.network.clone(),
        chat_model: ground.model.clone().map(|model| ChatModel::new(model, chat_calls)),
    })
}

#[cfg(feature = "city")]
fn with_city(routes: Router, api: &Api) -> Router {
    routes.merge(super::city::routes(api.clone()))
}

#[cfg(not(feature = "city"))]
fn with_city(routes: Router, _: &Api) -> Router {
    routes
}

async fn sweep(db: Db) {
    loop {
        tokio::time::sleep(Duration::from_secs(60)).await;
        let mut batch = Market::housekeeping();
        [signed::prune(), allowance::prune(), events::prune(events::KEPT)].into_iter().for_each(|sql| batch.push(sql));
        if let Err(error) = db.commit(batch).await {
            tracing::warn!(%error, "could not drop stale rows");
        }
    }
}
