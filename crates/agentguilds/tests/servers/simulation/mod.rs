//! Missions under every fault at once: providers that misbehave, reorgs, `kill -9`, and a database that crashes.
//!
//! `SIM_SEED` and `SIM_MISSIONS` choose another run. The seed fixes which faults are drawn, but not what each one meets.

mod stage;
mod users;

use std::{cell::Cell, collections::BTreeMap, time::Duration};

use agentguilds_contracts::registry;
use agentguilds_testbed::Weather;
use alloy::primitives::U256;
use futures::{StreamExt, stream};
use rand::{Rng, SeedableRng, rngs::StdRng};
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::support::{coins, until};
use stage::Stage;
use users::Users;

/// Four rounds of the three calamities in a long run, and one in a short.
fn calamities(missions: u64) -> u64 {
    if missions >= 1000 { 12 } else { 3 }
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect(name))
}

#[tokio::test]
#[ignore = "needs POSTGRES_BIN"]
async fn no_mission_is_lost_or_paid_twice_and_the_audit_agrees() {
    let (seed, missions) = (setting("SIM_SEED", 1), setting("SIM_MISSIONS", 60));
    let mut stage = Stage::set().await;
    let mut users = Users::gather(&stage, missions).await;
    stage.open().await;
    users.urls.clone_from(&stage.urls);
    for (provider, number) in stage.providers.iter().zip(0..) {
        provider.set_weather(Weather::storm(seed * 10 + number));
    }

    let (began, steps) = (Instant::now(), Cell::new(0));
    let lifecycles = stream::iter(0..missions).map(|number| users.lifecycle(number, &steps));
    let load = lifecycles.buffer_unordered((missions as usize / 2).min(1000)).collect::<BTreeMap<u64, String>>();
    let (done, takeovers) = tokio::join!(load, strike(&mut stage, seed, missions, &steps));
    println!("{missions} missions in {:.0?}; takeovers after kill -9: {takeovers:.1?}", began.elapsed());
    for provider in &stage.providers {
        println!("{:?}", provider.tally());
        provider.heal();
    }

    // A transaction that was saved and then forgotten would be sent now, by a leader that has just started.
    let leader = stage.leader().await;
    stage.restart(leader).await;
    stage.settle().await;
    let rpc = &users.venue.rpc;
    let made = rpc.view(users.venue.registry, &registry::getMissionCountCall {}).await.unwrap();
    assert_eq!((done.len() as u64, made), (missions, U256::from(missions)));
    let mut earned = U256::ZERO;
    for agent in users.agents() {
        earned += rpc.balance(agent).await.unwrap();
    }
    assert_eq!(earned, coins("0.009") * U256::from(missions));
    for (id, text) in &done {
        let mission = stage.get(*id as usize % 3, &format!("/api/mission/{id}")).await.unwrap().data();
        let told = ["status", "task", "result", "rating"].map(|field| mission[field].clone());
        assert_eq!(json!(told), json!(["paid", text, text, 5]), "mission {id}");
    }
    for url in &stage.urls {
        let report =
            stage.command().args(["audit", "--json", "--api", url, "--rpc", &stage.anvil.url]).run().await.data();
        assert_eq!((&report["missions"], &report["findings"]), (&json!(missions), &json!([])));
    }
}

/// Spreads the calamities over the run. Returns how long each killed leader took to be replaced.
async fn strike(stage: &mut Stage, seed: u64, missions: u64, steps: &Cell<u64>) -> Vec<Duration> {
    let (mut random, mut takeovers, count) = (StdRng::seed_from_u64(seed), Vec::new(), calamities(missions));
    for turn in 0..count {
        let due = missions * users::STEPS * (2 * turn + 1) / (2 * count);
        while steps.get() < due {
            let seen = steps.get();
            until("any progress", async || steps.get() > seen).await;
        }
        sleep(Duration::from_millis(random.random_range(0..300))).await;
        let leader = stage.leader().await;
        println!("calamity {} of {count}, at block {}", turn + 1, stage.anvil.head().await);
        match (turn + seed) % 3 {
            0 => {
                stage.kill(leader);
                let killed = Instant::now();
                stage.leader().await;
                takeovers.push(killed.elapsed());
                stage.restart(leader).await;
            }
            1 => {
                stage.postgres.crash();
                sleep(Duration::from_millis(random.random_range(0..7000))).await;
                stage.postgres.resume();
            }
            _ => {
                stage.restart((leader + random.random_range(1..3)) % 3).await;
                stage.restart(leader).await;
            }
        }
    }
    takeovers
}
