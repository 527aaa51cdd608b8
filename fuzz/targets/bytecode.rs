//! Any bytes get a report that can be judged and shown.

#![no_main]

use agentguilds_scanner::{isolate, judge, scan_code};

libfuzzer_sys::fuzz_target!(init: isolate().expect("this program should have a path"), |code: &[u8]| {
    let report = scan_code(code);
    std::hint::black_box(judge(&report.findings, &report.gaps));
    serde_json::to_string(&report).expect("a report should serialise");
});
