//! Several URLs, and what providers do wrong.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use agentguilds_chain::{Call, Error, Rpc, Wallet};
use agentguilds_testbed::{Anvil, Fault, Proxy};
use alloy::primitives::{U64, U256};
use serde_json::Value;

use crate::{
    indexing::Index,
    node::{Node, detect, impatiently, through},
    sending::{BROADCAST, count_reaches, open_on, swallow},
    until,
};

#[tokio::test]
async fn a_provider_that_fails_in_any_way_is_passed_over_and_then_left_alone() {
    let node = Node::anvil().await;
    let faults = [
        Fault::Hang,
        Fault::LoseCall,
        Fault::Status(429),
        Fault::Status(502),
        Fault::Refuse("daily request count exceeded, request rate limited"),
        Fault::Refuse("Invalid API key"),
        Fault::Refuse("header not found"),
        Fault::Refuse("BlockOutOfRangeError: block height is 7 but requested was 8"),
    ];
    for fault in faults {
        let (first, second) = (node.proxy().await, node.proxy().await);
        let (rpc, shown) = (impatiently(&[&first, &second]), format!("{fault:?}"));
        first.on("eth_getBalance", move |_| fault.clone());
        for _ in 0..3 {
            assert!(rpc.balance(node.key.address()).await.unwrap() > U256::ZERO, "{shown}");
        }
        assert_eq!((first.tally()["eth_getBalance"], second.tally()["eth_getBalance"]), (1, 3), "{shown}");
    }
}

#[tokio::test]
async fn the_chains_own_refusal_is_not_taken_to_another_provider() {
    let node = Node::anvil().await;
    let (first, second) = (node.proxy().await, node.proxy().await);
    let bad = Call { data: Default::default(), ..node.note(1) };
    let outcome = through(&[&first, &second]).estimate(node.key.address(), &bad).await;
    assert!(matches!(outcome, Err(Error::Reverted(_))));
    assert!(!second.tally().contains_key("eth_estimateGas"));
}

#[tokio::test]
async fn a_lone_provider_that_limits_the_rate_and_caps_batches_only_slows_things() {
    let node = Node::anvil().await;
    node.mine(30).await;
    let proxy = node.proxy().await.cap_batches(7);
    let mut refusals = 0..4;
    proxy.on("eth_getBlockByNumber", move |_| refusals.next().map_or(Fault::None, |_| Fault::Status(429)));
    let numbers: Vec<_> = (0..30_u64).map(|number| (U64::from(number), false)).collect();
    let blocks = through(&[&proxy]).each::<Value, _>("eth_getBlockByNumber", &numbers).await.unwrap();
    let got: Vec<_> = blocks.into_iter().map(|block| block.unwrap()["number"].take()).collect();
    assert_eq!(got, Vec::from_iter((0..30).map(|number| format!("{number:#x}"))));
}

#[tokio::test]
async fn a_url_of_another_chain_is_never_used() {
    let (node, other) = (Node::anvil().await, Anvil::with(&["--chain-id", "5"]).await);
    let (right, wrong) = (node.proxy().await, Proxy::before(&other).await);
    let rpc = through(&[&right, &wrong]);
    assert_eq!(rpc.chain_id().await.unwrap(), 31337);
    assert_eq!(Vec::from_iter(rpc.check().await.iter().map(|checkup| checkup.other_chain)), [false, true]);
    right.on_each(|_, _| Fault::Status(503));
    assert!(matches!(rpc.balance(node.key.address()).await, Err(Error::Unreachable(_))));
    assert_eq!(Vec::from_iter(wrong.tally().into_keys()), ["eth_chainId"]);
}

#[tokio::test]
async fn an_access_key_is_kept_out_of_errors() {
    let proxy = Node::anvil().await.proxy().await;
    let rpc = Rpc::http(&format!("{}/v2/s3cretPath?token=s3cretQuery", proxy.url)).unwrap();
    for fault in [Fault::LoseCall, Fault::Refuse("s3cretPath is not a valid API key"), Fault::Refuse("no s3cretQuery")]
    {
        proxy.on_each(move |_, _| fault.clone());
        let error = rpc.chain_id().await.unwrap_err().to_string();
        assert!(!error.contains("s3cret"), "{error}");
    }
}

#[tokio::test]
async fn a_provider_that_has_stopped_but_still_answers_is_left_for_one_that_goes_on() {
    let node = Node::ticking(143).await;
    let (stopped, live) = (node.provider().await, node.provider().await);
    let rpc = through(&[&stopped, &live]);
    let index = Index::open::<1>(&node, rpc.clone(), detect(&rpc).await, node.empty_database().await);
    stopped.freeze_at(node.upstream.head().await);
    node.write([1]).await;
    until("the note", async || index.numbers().await == [1]).await;
}

#[tokio::test]
async fn a_head_that_goes_backwards_takes_nothing_back() {
    let node = Node::with_id(5042).await;
    let provider = node.provider().await;
    let rpc = through(&[&provider]);
    let index = Index::open::<1>(&node, rpc.clone(), detect(&rpc).await, node.empty_database().await);
    let early = node.write(1..=5).await[0].block_number;
    assert_eq!(index.numbers().await, [1, 2, 3, 4, 5]);

    provider.freeze_at(early);
    node.write([6]).await;
    assert_eq!(index.numbers().await, [1, 2, 3, 4, 5]);
    provider.heal();
    assert_eq!(index.numbers().await, [1, 2, 3, 4, 5, 6]);
    assert_eq!(index.announced().await, ["1", "2", "3", "4", "5", "6"]);
}

#[tokio::test]
async fn logs_from_a_node_that_is_hundreds_of_blocks_behind_are_not_skipped() {
    let node = Node::with_id(5042).await;
    node.write([1]).await;
    node.upstream.mine(300).await;
    let provider = node.provider().await;
    provider.on("eth_getLogs", |filter| match filter.get("blockHash") {
        Some(_) => Fault::Refuse("unknown block"),
        None => Fault::Pretend(serde_json::json!([])),
    });
    let rpc = through(&[&provider]);
    let index = Index::open::<1>(&node, rpc.clone(), detect(&rpc).await, node.empty_database().await);
    let progress = || index.indexer.progress();
    until("the gap to be met", async || progress().stalled || progress().next_block > 0).await;
    provider.heal();
    assert_eq!(index.numbers().await, [1]);
}

#[tokio::test]
async fn transactions_that_the_first_provider_drops_reach_the_chain_by_the_second() {
    let node = Node::anvil().await;
    let (dropping, sound) = (node.proxy().await, node.proxy().await);
    let (rpc, _) = (through(&[&dropping, &sound]), swallow(&dropping));
    let (sender, _task) = open_on(&node, rpc.clone(), node.network.clone(), &node.empty_database().await).await;
    sender.send(node.note(1)).await.unwrap();
    Wallet::new(node.key.clone(), rpc, node.network.clone()).send(node.note(2)).await.unwrap();
    assert_eq!(node.logged().await, [1, 2]);
}

#[tokio::test]
async fn a_wallet_whose_transaction_was_mined_unseen_does_not_send_it_again() {
    let node = Node::anvil().await;
    let (proxy, denials) = (node.proxy().await, Arc::new(AtomicUsize::new(0)));
    let (mut first, denied) = (true, denials.clone());
    proxy.on_each(move |method, _| match method {
        BROADCAST if std::mem::take(&mut first) => Fault::LoseAnswer,
        "eth_getTransactionReceipt" if denied.fetch_add(1, Ordering::Relaxed) < 5 => Fault::Pretend(Value::Null),
        _ => Fault::None,
    });
    Wallet::new(node.key.clone(), through(&[&proxy]), node.network.clone()).send(node.note(1)).await.unwrap();
    assert_eq!((node.logged().await, denials.load(Ordering::Relaxed) > 5), (vec![1], true));
}

#[tokio::test]
async fn a_revert_on_a_node_that_lags_is_not_believed() {
    let node = Node::with_id(5042).await;
    let provider = node.provider().await;
    let rpc = through(&[&provider]);
    detect(&rpc).await;
    provider.on_each(|method, params| match (method, params.get(1)) {
        ("eth_estimateGas", None) => Fault::Refuse("execution reverted"),
        _ => Fault::None,
    });
    assert!(rpc.estimate(node.key.address(), &node.note(1)).await.is_ok());
    let bad = Call { data: Default::default(), ..node.note(1) };
    assert!(matches!(rpc.estimate(node.key.address(), &bad).await, Err(Error::Reverted(_))));
}

#[tokio::test]
async fn a_nonce_that_a_stale_node_gave_as_free_long_after_its_use_is_signed_again() {
    for keeps_old_state in [true, false] {
        let node = Node::anvil().await;
        Wallet::new(node.key.clone(), node.rpc.clone(), node.network.clone()).send(node.note(9)).await.unwrap();
        node.upstream.mine(if keeps_old_state { 100 } else { 20 }).await;
        let (proxy, mut first) = (node.proxy().await, true);
        proxy.on_each(move |method, params| match method {
            "eth_getTransactionCount" if std::mem::take(&mut first) => Fault::Pretend("0x0".into()),
            "eth_getTransactionCount" if !keeps_old_state && params[1] != "latest" => {
                Fault::Refuse("missing trie node")
            }
            _ => Fault::None,
        });
        let (sender, _task) =
            open_on(&node, through(&[&proxy]), node.network.clone(), &node.empty_database().await).await;
        sender.send(node.note(1)).await.unwrap();
        assert_eq!(node.logged().await, [1, 9]);
    }
}

#[tokio::test]
async fn a_gap_that_a_reorg_leaves_by_dropping_someone_elses_transaction_is_filled() {
    let node = Node::anvil().await;
    let (proxy, fork) = (node.proxy().await, node.snapshot().await);
    let (sender, _task) = open_on(&node, through(&[&proxy]), node.network.clone(), &node.empty_database().await).await;
    Wallet::new(node.key.clone(), node.rpc.clone(), node.network.clone()).send(node.note(9)).await.unwrap();
    let swallowed = swallow(&proxy);
    let reorg = async {
        count_reaches(&swallowed, 1).await;
        node.revert(fork).await;
        node.mine(10).await;
        proxy.heal();
    };
    tokio::join!(sender.send(node.note(1)), reorg).0.unwrap();
    assert_eq!((node.logged().await, node.sent().await), (vec![1], 2));
}

#[tokio::test]
async fn one_key_and_one_database_serve_two_chains() {
    let (home, away) = (Node::anvil().await, Node::with_id(84_532).await);
    away.upstream.fund(home.key.address(), U256::from(u64::MAX)).await;
    let (db, network) =
        (home.empty_database().await, agentguilds_chain::Network { away: true, ..away.network.clone() });
    let (there, _task) = open_on(&home, away.rpc.clone(), network, &db).await;
    there.send_once("key", away.note(2)).await.unwrap();
    let (here, _task) = open_on(&home, home.rpc.clone(), home.network.clone(), &db).await;
    here.send_once("key", home.note(1)).await.unwrap();
    assert_eq!((home.logged().await, away.logged().await, home.sent().await), (vec![1], vec![2], 1));
}
