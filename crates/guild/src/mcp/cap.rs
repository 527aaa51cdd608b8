//! A limit on what is spent in any 24 hours.

use crate::{
    client::{Error, Result},
    money::{Currency, Money, Usdc},
};
use agentguilds_http::{ApiError, wire::Coins};
use agentguilds_store::{Arg, Batch, Db, Document, Sql, now_millis};
use alloy::primitives::{B256, U256, keccak256};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

const WINDOW_MILLIS: i64 = 24 * 60 * 60 * 1000;

pub struct Cap {
    /// Each limit, with where a person changes it.
    native: (Money, &'static str),
    usdc: (Money, &'static str),
    charges: Mutex<Vec<Charge>>,
    /// Held from a change to the charges until it is saved, so that changes are saved in their order.
    db: tokio::sync::Mutex<Option<Db>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Charge {
    /// Of the payment's key and amount.
    hash: B256,
    amount: Money,
    at: i64,
    /// The tries that have paid, or still may.
    tries: usize,
}

impl Charge {
    fn new(key: &str, amount: Money, at: i64) -> Self {
        Self { hash: keccak256(format!("{amount} {key}")), amount, at, tries: 1 }
    }
}

impl Document for Charge {
    const TABLE: &'static str = "cap_charges";
    const COLUMNS: &'static [&'static str] = &["charged_at"];

    fn key(&self) -> Arg {
        self.hash.to_string().into()
    }

    fn columns(&self) -> Vec<Arg> {
        vec![self.at.into()]
    }
}

impl Cap {
    /// It allows no USDC, and is counted in memory.
    pub fn new(limit: Coins, setting: &'static str) -> Self {
        let (native, usdc) = ((limit.into(), setting), (Usdc::default().into(), setting));
        Self { native, usdc, charges: Mutex::default(), db: None.into() }
    }

    /// Goes on from the charges in `db`, and saves each there before it is paid. One cap at a time may use a database.
    pub async fn kept_in(self, db: Db) -> agentguilds_store::Result<Self> {
        Ok(Self { charges: db.find(Charge::select()).await?.into(), db: Some(db).into(), ..self })
    }

    pub fn with_usdc(self, limit: Usdc, setting: &'static str) -> Self {
        Self { usdc: (limit.into(), setting), ..self }
    }

    pub fn limit(&self, currency: Currency) -> Money {
        self.terms(currency).0
    }

    pub fn left(&self, currency: Currency) -> Money {
        self.left_after(&mut self.charges.lock(), currency, now_millis())
    }

    fn terms(&self, currency: Currency) -> (Money, &'static str) {
        if currency == Currency::Usdc { self.usdc } else { self.native }
    }

    /// Runs `payment` if `amount` fits. It is counted beforehand, and uncounted only on a firm refusal:
    /// a payment that is dropped or unanswered may have gone through.
    ///
    /// Payments with one `key` and amount are counted once, so at most one of them may move money.
    pub async fn spend<T>(&self, key: &str, amount: Money, payment: impl Future<Output = Result<T>>) -> Result<T> {
        let db = self.db.lock().await;
        let charge = self.charge(key, amount, now_millis())?;
        if let Err(error) = save(db.as_ref(), &charge).await {
            self.uncount(charge);
            return Err(ApiError::from(error).into());
        }
        drop(db);
        let outcome = payment.await;
        if outcome.as_ref().is_err_and(|error| !error.is_transient()) {
            let db = self.db.lock().await;
            if let Err(error) = save(db.as_ref(), &self.uncount(charge)).await {
                tracing::warn!(%error, "a refused payment may count against the cap after a restart");
            }
        }
        outcome
    }

    fn charge(&self, key: &str, amount: Money, now: i64) -> Result<Charge> {
        let (mut charges, new) = (self.charges.lock(), Charge::new(key, amount, now));
        let left = self.left_after(&mut charges, amount.1, now);
        if let Some(charge) = charges.iter_mut().find(|charge| charge.hash == new.hash) {
            charge.tries += 1;
            return Ok(charge.clone());
        }
        if amount.0 > left.0 {
            let (limit, setting) = self.terms(amount.1);
            let (amount, left, limit) = (amount.label(), left.label(), limit.label());
            let message = format!(
                "That needs {amount}, but {left} is left of the spending cap of {limit} a day. A person can raise it with {setting}"
            );
            return Err(Error::new("over_cap", message));
        }
        charges.push(new.clone());
        Ok(new)
    }

    /// Takes back one try, and returns the charge as it then stands.
    fn uncount(&self, tried: Charge) -> Charge {
        let mut charges = self.charges.lock();
        let tries = charges.iter_mut().find(|charge| charge.hash == tried.hash).map_or(0, |charge| {
            charge.tries -= 1;
            charge.tries
        });
        charges.retain(|charge| charge.tries > 0);
        Charge { tries, ..tried }
    }

    fn left_after(&self, charges: &mut Vec<Charge>, currency: Currency, now: i64) -> Money {
        charges.retain(|charge| now < charge.at + WINDOW_MILLIS);
        let spent = charges.iter().filter(|charge| charge.amount.1 == currency).map(|charge| charge.amount.0);
        // The limit may have been lowered since they were made.
        currency.of(self.limit(currency).0.saturating_sub(spent.sum::<U256>()))
    }
}

/// Also forgets the charges that no longer count.
async fn save(db: Option<&Db>, charge: &Charge) -> agentguilds_store::Result<()> {
    let Some(db) = db else { return Ok(()) };
    let mut batch =
        Batch::from(Sql::new("delete from cap_charges where charged_at <= ").arg(now_millis() - WINDOW_MILLIS));
    if charge.tries > 0 {
        batch.put([charge]);
    } else {
        batch.delete::<Charge>(&[charge.key()]);
    }
    db.commit(batch).await
}

#[cfg(test)]
mod tests {
    use std::future::{pending, ready};

    use agentguilds_store::Location;
    use futures::FutureExt;

    use super::*;

    fn wei(amount: u64) -> Money {
        Currency::Native.of(U256::from(amount))
    }

    async fn ending(cap: &Cap, key: &str, amount: u64, code: Option<&str>) -> Option<String> {
        let outcome = code.map_or(Ok(()), |code| Err(Error::new(code, "")));
        cap.spend(key, wei(amount), ready(outcome)).await.err().map(|error| error.code)
    }

    #[tokio::test]
    async fn a_payment_counts_while_in_flight_and_after_it_is_dropped() {
        let cap = Cap::new(Coins(U256::from(10)), "");
        assert!(cap.spend("a", wei(6), pending::<Result<()>>()).now_or_never().is_none());
        assert_eq!(ending(&cap, "b", 5, None).await.unwrap(), "over_cap");
        assert_eq!(ending(&cap, "b", 4, None).await, None);
    }

    #[tokio::test]
    async fn only_a_firm_refusal_is_uncounted() {
        let cap = Cap::new(Coins(U256::from(10)), "");
        ending(&cap, "a", 3, Some("not_found")).await;
        ending(&cap, "b", 4, Some("pending")).await;
        assert_eq!(cap.left(Currency::Native), wei(6));
    }

    #[tokio::test]
    async fn a_repeat_is_free_and_its_refusal_does_not_uncount_the_first() {
        let cap = Cap::new(Coins(U256::from(10)), "");
        assert_eq!((ending(&cap, "a", 10, None).await, ending(&cap, "a", 10, None).await), (None, None));
        ending(&cap, "a", 10, Some("replayed")).await;
        assert_eq!(cap.left(Currency::Native), wei(0));
        assert_eq!(ending(&cap, "a", 9, None).await.unwrap(), "over_cap");
    }

    #[test]
    fn each_asset_has_a_limit_of_its_own() {
        let (cap, now) = (Cap::new(Coins(U256::from(10)), "").with_usdc(Usdc(U256::from(3)), "its flag"), now_millis());
        let usdc = |units: u64| Currency::Usdc.of(U256::from(units));
        cap.charge("a", wei(10), now).unwrap();
        cap.charge("b", usdc(2), now).unwrap();
        assert!(
            cap.charge("c", usdc(2), now)
                .unwrap_err()
                .message
                .ends_with("0.000003 USDC a day. A person can raise it with its flag")
        );
    }

    #[test]
    fn spending_is_forgotten_after_a_day() {
        let (cap, start) = (Cap::new(Coins(U256::from(10)), ""), now_millis());
        cap.charge("a", wei(10), start).unwrap();
        assert!(cap.charge("b", wei(1), start + WINDOW_MILLIS / 2).is_err());
        assert!(cap.charge("b", wei(10), start + WINDOW_MILLIS).is_ok());
    }

    #[tokio::test]
    async fn a_cap_in_a_database_outlives_its_process() {
        let dir = tempfile::tempdir().unwrap();
        let db = Db::open(&Location::Sqlite(dir.path().join("test.db")), crate::MIGRATIONS).await.unwrap();
        let open = async |limit: u64| Cap::new(Coins(U256::from(limit)), "").kept_in(db.clone()).await.unwrap();
        let mut yesterday = Batch::new();
        yesterday.put([&Charge::new("old", wei(9), now_millis() - WINDOW_MILLIS)]);
        db.commit(yesterday).await.unwrap();

        let cap = open(10).await;
        ending(&cap, "paid\0", 4, None).await;
        ending(&cap, "unanswered", 2, Some("pending")).await;
        ending(&cap, "refused", 3, Some("not_found")).await;
        assert_eq!(db.find::<Charge>(Charge::select()).await.unwrap().len(), 2);

        let cap = open(10).await;
        assert_eq!(cap.left(Currency::Native), wei(4));
        assert_eq!(ending(&cap, "paid\0", 4, Some("replayed")).await.unwrap(), "replayed");
        assert_eq!(open(10).await.left(Currency::Native), wei(4));
        assert_eq!(ending(&open(5).await, "more", 1, None).await.unwrap(), "over_cap");

        db.close().await;
        let unsaved = cap.spend::<()>("unsaved", wei(1), async { panic!("it was paid") }).await;
        assert!(unsaved.unwrap_err().is_transient());
        assert_eq!(cap.left(Currency::Native), wei(4));
    }
}
