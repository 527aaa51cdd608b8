//! Lets a burst of requests in a few at a time. One that waits here holds far less memory than one that has been routed
//! and waits for the database.

use std::{pin::pin, sync::Arc, time::Duration};

use tokio::{sync::Semaphore, time::timeout};

const AT_ONCE: usize = 512;
/// A request that takes longer, as when it waits for a block or for its own body, goes on without its turn.
const TURN: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub(crate) struct Pace(Arc<Semaphore>);

impl Default for Pace {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(AT_ONCE)))
    }
}

impl Pace {
    pub async fn admit<T>(self, work: impl Future<Output = T>) -> T {
        let (turn, mut work) = (self.0.acquire().await, pin!(work));
        if let Ok(done) = timeout(TURN, &mut work).await {
            return done;
        }
        drop(turn);
        work.await
    }

    /// Returns once all that are waiting now have been let in.
    pub async fn catch_up(&self) {
        drop(self.0.acquire().await);
    }
}

#[cfg(test)]
mod tests {
    use futures::future::join_all;
    use tokio::time::{Instant, sleep};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_burst_takes_turns_and_slow_requests_hold_nobody_up_for_long() {
        let (pace, start) = (Pace::default(), Instant::now());
        for (length, turn) in [(TURN / 10, TURN / 10), (TURN * 1000, TURN)] {
            let before = start.elapsed();
            let request = || async move {
                let began = start.elapsed() - before;
                sleep(length).await;
                began
            };
            let began = join_all((0..AT_ONCE * 3).map(|_| tokio::spawn(pace.clone().admit(request())))).await;
            let began: Vec<_> = began.into_iter().map(Result::unwrap).collect();
            for round in 0..3 {
                assert_eq!(began.iter().filter(|at| **at == turn * round).count(), AT_ONCE);
            }
        }
    }
}
