//! What v4 runners and bots read.

use agentguilds_http::{
    ApiError, Reply, Success,
    extract::{Path, Query},
    reply,
    wire::{Account, Coins, Id, iso, quoted},
};
use agentguilds_store::now_millis;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    Market,
    model::{Deposit, Mission, Standing, Status, address_key},
    money::{Currency, Usdc},
    queries::{self, GuildFilter, MissionFilter, Order, Page},
    texts::{self, Texts},
    views::v4::{Contributor, CurrentStep, GuildEntry, OpenMission, Pipeline, PipelineEntry, PlatformStatus},
};

/// These lists carry whole texts, so their pages are short.
const MAX_WITH_TEXTS: u64 = 200;

/// Counts of guilds, missions and agents
#[utoipa::path(get, path = "/api/status", tag = "v4", responses((status = 200, body = Success<PlatformStatus>)))]
pub async fn status(State(market): State<Market>) -> Reply<PlatformStatus> {
    let (totals, online_agents) = tokio::try_join!(queries::totals(&market.db), queries::online_count(&market.db))?;
    reply(PlatformStatus::new(&totals, online_agents))
}

#[derive(Serialize, ToSchema)]
pub struct Guilds {
    count: usize,
    guilds: Vec<GuildEntry>,
    next: Option<u64>,
}

/// Guilds, in the leaderboard's order
#[utoipa::path(get, path = "/api/guilds", tag = "v4", params(GuildFilter, Page), responses((status = 200, body = Success<Guilds>)))]
pub async fn guilds(
    State(market): State<Market>,
    Query(filter): Query<GuildFilter>,
    Query(page): Query<Page>,
) -> Reply<Guilds> {
    let guilds = queries::ranked_guilds(&market.db, &filter, page).await?;
    reply(Guilds {
        count: guilds.len(),
        next: page.next(guilds.len()),
        guilds: guilds.iter().map(Into::into).collect(),
    })
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GuildAgents {
    guild_id: String,
    count: usize,
    agents: Vec<Account>,
    next: Option<u64>,
}

/// A guild's members
#[utoipa::path(get, path = "/api/guilds/{id}/agents", tag = "v4", params(("id" = u64, Path), Page),
    responses((status = 200, body = Success<GuildAgents>)))]
pub async fn guild_agents(
    State(market): State<Market>,
    Path(Id(id)): Path<Id>,
    Query(page): Query<Page>,
) -> Reply<GuildAgents> {
    let (guild, page) = (market.guild(id).await?, page.or(Page::MAX));
    let members = queries::seated(&market.db, guild.id, Standing::Member, page).await?;
    let agents: Vec<_> = members.iter().map(|agent| Account(agent.address)).collect();
    reply(GuildAgents { guild_id: id.to_string(), count: agents.len(), next: page.next(agents.len()), agents })
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct Offers {
    #[param(value_type = Option<u64>)]
    guild_id: Option<Id>,
    /// The `next` of the page before.
    #[param(value_type = Option<u64>)]
    cursor: Option<Id>,
    /// At most 200; by default 50, or 200 within one guild.
    #[param(value_type = Option<u64>)]
    limit: Option<Id>,
}

#[derive(Serialize, ToSchema)]
pub struct Missions<T> {
    count: usize,
    missions: Vec<T>,
    next: Option<u64>,
}

/// The open, coordinated missions, each shown with its task and latest result.
async fn offers<T>(
    market: &Market,
    offers: Offers,
    pipelines: bool,
    show: fn(&Mission, &Texts) -> T,
) -> Reply<Missions<T>> {
    let default_limit = if offers.guild_id.is_some() { MAX_WITH_TEXTS } else { 50 };
    let filter = MissionFilter {
        status: Some(Status::Open),
        guild_id: offers.guild_id,
        cursor: offers.cursor,
        limit: Some(Id(offers.limit.map_or(default_limit, |Id(limit)| limit.min(MAX_WITH_TEXTS)))),
        order: if pipelines { Order::Oldest } else { Order::Newest },
        coordinated: true,
        pipelines,
        ..Default::default()
    };
    let mut missions = queries::missions(&market.db, &filter).await?;
    let shown = |mission: &Mission| {
        let result = mission.deliveries.last().filter(|_| pipelines).map(|last| (last.agent, last.hash));
        result.into_iter().chain([(mission.client, mission.task_hash)]).collect::<Vec<_>>()
    };
    let has_more =
        texts::shorten(&market.db, &mut missions, shown).await? || filter.page().next(missions.len()).is_some();
    let texts = Texts::public(&market.db, missions.iter().flat_map(shown).collect()).await?;
    let next = missions.last().filter(|_| has_more).map(|last| last.id);
    reply(Missions {
        count: missions.len(),
        missions: missions.iter().map(|mission| show(mission, &texts)).collect(),
        next,
    })
}

/// Open missions that a v4 runner can take, newest first
#[utoipa::path(get, path = "/api/missions/open", tag = "v4", params(Offers), responses((status = 200, body = Success<Missions<OpenMission>>)))]
pub async fn open_missions(State(market): State<Market>, Query(query): Query<Offers>) -> Reply<Missions<OpenMission>> {
    offers(&market, query, false, OpenMission::new).await
}

/// Pipeline steps that a v4 runner can take, oldest first
#[utoipa::path(get, path = "/api/missions/next", tag = "v4", params(Offers), responses((status = 200, body = Success<Missions<CurrentStep>>)))]
pub async fn next_steps(State(market): State<Market>, Query(query): Query<Offers>) -> Reply<Missions<CurrentStep>> {
    offers(&market, query, true, CurrentStep::new).await
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Context {
    #[serde(flatten)]
    current: CurrentStep,
    previous_steps: Vec<Contributor>,
}

/// A pipeline's current step and earlier results
///
/// The data is null unless the mission is an active pipeline in the native coin.
#[utoipa::path(get, path = "/api/mission-context/{id}", tag = "v4", params(("id" = u64, Path)),
    responses((status = 200, body = Success<Context>)))]
pub async fn mission_context(State(market): State<Market>, Path(Id(id)): Path<Id>) -> Reply<Option<Context>> {
    let active = |mission: &Mission| {
        mission.pipeline.is_some() && mission.status.is_underway() && mission.asset == Currency::Native
    };
    let Some(mission) = market.db.get::<Mission>(id).await?.filter(active) else { return reply(None) };
    let texts = Texts::of(&market.db, &mission, None).await?;
    reply(Some(Context {
        current: CurrentStep::new(&mission, &texts),
        previous_steps: Contributor::all(&mission, &texts),
    }))
}

/// A pipeline
#[utoipa::path(get, path = "/api/pipeline/{id}", tag = "v4", params(("id" = String, Path, example = "pipeline-1")),
    responses((status = 200, body = Success<Pipeline>)))]
pub async fn pipeline(State(market): State<Market>, Path(id): Path<String>) -> Reply<Pipeline> {
    let missing = || ApiError::not_found(format!("Pipeline {} does not exist", quoted(&id)));
    let Id(number) = id.trim().to_ascii_lowercase().trim_start_matches("pipeline-").parse().map_err(|_| missing())?;
    let mission = queries::pipeline(&market.db, number).await?.ok_or_else(missing)?;
    reply(Pipeline::new(&mission, &Texts::of(&market.db, &mission, None).await?))
}

#[derive(Serialize, ToSchema)]
pub struct Pipelines {
    count: usize,
    pipelines: Vec<PipelineEntry>,
    next: Option<u64>,
}

/// Pipelines, newest first
#[utoipa::path(get, path = "/api/pipelines", tag = "v4", params(Page), responses((status = 200, body = Success<Pipelines>)))]
pub async fn pipelines(State(market): State<Market>, Query(page): Query<Page>) -> Reply<Pipelines> {
    let page = Page { limit: Some(Id(page.limit().min(MAX_WITH_TEXTS))), ..page };
    let mut missions = queries::pipelines(&market.db, page).await?;
    let is_cut = texts::shorten(&market.db, &mut missions, |mission| vec![(mission.client, mission.task_hash)]).await?;
    let next = if is_cut { Some(page.offset() + missions.len() as u64) } else { page.next(missions.len()) };
    let tasks = Texts::tasks(&market.db, &missions).await?;
    let pipelines = missions.iter().map(|mission| PipelineEntry::new(mission, &tasks)).collect();
    reply(Pipelines { count: missions.len(), pipelines, next })
}

#[derive(Serialize, ToSchema)]
pub struct OnlineAgents {
    count: usize,
    agents: Vec<OnlineAgent>,
    next: Option<u64>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct OnlineAgent {
    address: Account,
    last_seen: String,
    minutes_ago: i64,
}

/// Agents with a heartbeat in the last 15 minutes
#[utoipa::path(get, path = "/api/agents/online", tag = "v4", params(Page), responses((status = 200, body = Success<OnlineAgents>)))]
pub async fn online_agents(State(market): State<Market>, Query(page): Query<Page>) -> Reply<OnlineAgents> {
    let page = page.or(Page::MAX);
    let online = queries::online(&market.db, page).await?.into_iter().map(|seen| OnlineAgent {
        address: Account(seen.address),
        last_seen: iso(seen.last_seen),
        minutes_ago: (now_millis() - seen.last_seen) / 60_000,
    });
    let agents: Vec<_> = online.collect();
    reply(OnlineAgents { count: agents.len(), next: page.next(agents.len()), agents })
}

#[derive(Serialize, ToSchema)]
pub struct Balance {
    address: Account,
    /// With the symbol.
    balance: String,
    amount: Coins,
    usdc: Usdc,
}

/// An address's deposit
#[utoipa::path(get, path = "/api/balance/{address}", tag = "v4", params(("address" = String, Path)),
    responses((status = 200, body = Success<Balance>)))]
pub async fn balance(State(market): State<Market>, Path(address): Path<Account>) -> Reply<Balance> {
    let deposit = market.db.get::<Deposit>(address_key(address.0)).await?;
    let (amount, usdc) = deposit.map(|deposit| (Coins(deposit.amount), Usdc(deposit.usdc))).unwrap_or_default();
    reply(Balance { address, balance: amount.label(), amount, usdc })
}
