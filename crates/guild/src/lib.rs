//! The guild system: missions in escrow, and the reputation that they earn.
//!
//! The [`ledger`] folds the registry's events into the records of [`model`]. [`Market`] is the one
//! service over them, and [`routes`] and [`mcp`] are its doors. [`client`], [`runner`] and [`audit`] are what
//! users run against a server.

pub mod a2a;
pub mod audit;
pub mod career;
pub mod category;
pub mod client;
mod graphql;
pub mod ledger;
pub mod mcp;
pub mod model;
pub mod money;
mod queries;
pub mod reputation;
pub mod revert;
pub mod routes;
pub mod runner;
mod service;
pub mod texts;
pub mod views;

use agentguilds_store::Migration;

pub use queries::Page;
pub use service::{Broker, ChatModel, Hiring, Market, Setup};

pub const MIGRATIONS: &[Migration] = &[
    Migration { version: 301, name: "guild", sql: include_str!("../migrations/0301_guild.sql") },
    Migration { version: 310, name: "registry logs", sql: include_str!("../migrations/0310_registry_logs.sql") },
    Migration { version: 311, name: "a2a", sql: include_str!("../migrations/0311_a2a.sql") },
    Migration { version: 312, name: "cap", sql: include_str!("../migrations/0312_cap.sql") },
];
