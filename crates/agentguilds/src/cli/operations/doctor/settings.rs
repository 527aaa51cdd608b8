//! The environment, without contacting anything. A value is never quoted: it may be a key in the wrong place.

use std::str::FromStr;

use agentguilds_chain::keys;
use agentguilds_http::wire::{Account, Coins, Id};
use reqwest::Url;

use super::report::{Area::Settings, Report};
use crate::env::{self, Span};

/// What a value must be, the test of it, and the variables of that kind.
type Kind = (&'static str, fn(&str) -> bool, &'static [&'static str]);

const KINDS: &[Kind] = &[
    ("a port number", parses::<u16>, &["PORT", "API_PORT"]),
    ("a chain's id", parses::<Id>, &["CHAIN_ID", "X402_CHAIN_ID"]),
    (
        "a whole number",
        parses::<u64>,
        &[
            "ALERT_MAX_LAG",
            "API_RATE_LIMIT_MAX",
            "CHAT_MODEL_CALLS_PER_DAY",
            "GUILD_REGISTRY_BLOCK",
            "KEEPER_GAS_PER_DAY",
            "ORACLE_FAUCET_PER_DAY",
            "ORACLE_FREE_SCANS_PER_DAY",
            "ORACLE_WALLETS",
            "PANEL_HEARINGS_PER_DAY",
            "READY_MAX_LAG",
            "RELAY_GAS_PER_DAY",
            "RELAY_GAS_PER_SIGNER",
            "TOWN_RESIDENTS",
            "TRUSTED_PROXIES",
        ],
    ),
    (
        "a length of time, such as 90s or 10m",
        parses::<Span>,
        &["ALERT_AFTER", "ALERT_STUCK_AFTER", "API_RATE_LIMIT_WINDOW", "ORACLE_CACHE", "TOWN_TICK_SECONDS"],
    ),
    ("an amount, such as 0.5", parses::<Coins>, &["ALERT_MIN_BALANCE", "MCP_ADMIN_CAP"]),
    (
        "an amount of USDC, such as 0.5",
        |text| agentguilds_chain::Asset::USDC.parse(text).is_ok(),
        &["ORACLE_FAUCET_AMOUNT", "ORACLE_PRICE", "ORACLE_SPONSOR_PER_DAY"],
    ),
    (
        "an address: 0x and 40 hexadecimal digits",
        parses::<Account>,
        &[
            "ARBITER_ADDRESS",
            "ARGUS_ORACLE_ADDRESS",
            "IDENTITY_REGISTRY_ADDRESS",
            "OWNER_ADDRESS",
            "REPUTATION_REGISTRY_ADDRESS",
            "TREASURY_ADDRESS",
        ],
    ),
    (
        "a URL that starts with http:// or https://",
        is_web_url,
        &["EXPLORER_URL", "PEER_URL", "PUBLIC_RPC_URL", "PUBLIC_URL", "X402_FACILITATOR_URL"],
    ),
    (
        "a private key: 64 hexadecimal digits",
        |text| keys::parse(text, "").is_ok(),
        &[
            "AGENT_ALPHA_PRIVATE_KEY",
            "AGENT_BETA_PRIVATE_KEY",
            "AGENT_GAMMA_PRIVATE_KEY",
            "COORDINATOR_PRIVATE_KEY",
            "FUNDING_PRIVATE_KEY",
            "PANEL_PRIVATE_KEY",
        ],
    ),
];

const SHORTEST_ADMIN_KEY: usize = 20;

fn parses<T: FromStr>(text: &str) -> bool {
    text.parse::<T>().is_ok()
}

fn is_web_url(text: &str) -> bool {
    Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}

/// It runs first.
pub fn check(report: &mut Report) {
    for (kind, fits, names) in KINDS {
        for name in names.iter().filter(|name| env::text(name).is_some_and(|value| !fits(&value))) {
            report.fault(Settings, format!("{name} cannot be read"), format!("Make it {kind}"));
        }
    }
    if let Err(error) = agentguilds_arena::Settings::read(env::text) {
        report.fault(Settings, error.to_string(), "Correct it, or the server will not start");
    }
    if let Err(error) = crate::server::links::panel::judges() {
        report.fault(Settings, format!("{error:#}"), "Correct it, or the server will not start");
    }
    if env::text("ADMIN_API_KEY").is_some_and(|key| key.len() < SHORTEST_ADMIN_KEY) {
        let fix = format!("Use {SHORTEST_ADMIN_KEY} or more random characters, or unset it to have one made");
        report.warn(Settings, "ADMIN_API_KEY is short enough to guess, and it spends the host's money", fix);
    }
    if report.is_empty() {
        report.ok(Settings, "No malformed value was found");
    }
}

/// It runs last, when the other checks have looked up the names that they know.
pub fn check_names(report: &mut Report) {
    for (name, meant) in env::mistyped() {
        report.warn(Settings, format!("{name} looks mistyped"), format!("Write {meant}, if that was meant"));
    }
}

/// What is harmless on a development chain.
pub fn check_for_real_money(report: &mut Report) {
    if env::text("API_RATE_LIMIT_MAX").is_some_and(|max| max.parse() == Ok(0_u64)) {
        report.fault(Settings, "API_RATE_LIMIT_MAX is 0, so anyone can spend all of the host's gas", "Unset it");
    }
    if env::text("PUBLIC_URL").is_none() {
        let fix = "Set it to the address at which users reach the server";
        report.warn(Settings, "PUBLIC_URL is unset, so links and identities name a local address", fix);
    }
    if ["ALERT_WEBHOOK_URL", "ALERT_TG_CHAT_ID"].iter().all(|name| env::text(name).is_none()) {
        let fix = "Set ALERT_WEBHOOK_URL or ALERT_TG_CHAT_ID, unless Prometheus watches the server";
        report.warn(Settings, "Nobody is told when gas runs low", fix);
    }
}
