//! What every route shares: the reply envelope, errors, input, authentication, limits, payments and the event stream.

pub mod admin;
mod citation;
pub mod client;
pub mod discovery;
mod endless;
mod error;
pub mod extract;
pub mod front;
pub mod gas;
mod host;
mod intake;
pub mod js_json;
pub mod limits;
pub mod outbound;
mod outflow;
mod pace;
pub mod paging;
mod rate;
pub mod remote;
pub mod replies;
pub mod serve;
pub mod signed;
pub mod stream;
pub mod wire;
pub mod x402;

use agentguilds_store::Migration;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use citation::{Citation, CitationKind};
pub use error::{ApiError, Failure};
pub use host::Host;

pub const MIGRATIONS: &[Migration] = &[
    Migration { version: 201, name: "http", sql: include_str!("../migrations/0201_http.sql") },
    Migration { version: 202, name: "purchases", sql: include_str!("../migrations/0202_purchases.sql") },
];

/// The body of every success.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Success<T> {
    pub ok: bool,
    pub data: T,
}

/// What a handler returns.
pub type Reply<T> = Result<axum::Json<Success<T>>, ApiError>;

pub fn reply<T>(data: T) -> Reply<T> {
    Ok(axum::Json(Success { ok: true, data }))
}
