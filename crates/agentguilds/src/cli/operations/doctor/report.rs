//! The findings, and how they are shown.

use std::fmt::Display;

use reqwest::Url;
use serde::Serialize;
use serde_json::json;

use crate::{
    cli::{Output, output::one_line},
    env,
};

/// A shorter value is no secret, and hiding it would garble the text around it.
const SHORTEST_SECRET: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Area {
    Settings,
    Folder,
    Database,
    Server,
    Chain,
    Contracts,
    Balances,
    Models,
    Alerts,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Ok,
    Warning,
    Fault,
}

#[derive(Serialize)]
struct Finding {
    area: Area,
    level: Level,
    message: String,
    fix: Option<String>,
}

#[derive(Default)]
pub struct Report(Vec<Finding>);

impl Report {
    pub fn ok(&mut self, area: Area, message: impl Display) {
        self.add(area, Level::Ok, message, None);
    }

    pub fn warn(&mut self, area: Area, message: impl Display, fix: impl Display) {
        self.add(area, Level::Warning, message, Some(fix.to_string()));
    }

    pub fn fault(&mut self, area: Area, message: impl Display, fix: impl Display) {
        self.add(area, Level::Fault, message, Some(fix.to_string()));
    }

    /// The value, or else a fault.
    pub fn need<T, E: Display>(&mut self, area: Area, outcome: Result<T, E>, fix: impl Display) -> Option<T> {
        outcome.map_err(|error| self.fault(area, error, fix)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_output(mut self) -> Output {
        self.0.sort_by_key(|finding| finding.area);
        let lines = self.0.iter().map(|Finding { area, level, message, fix }| {
            let level = match level {
                Level::Ok => "ok",
                Level::Warning => "warning",
                Level::Fault => "FAULT",
            };
            let fix = fix.as_ref().map(|fix| format!("{:20}Fix: {fix}\n", "")).unwrap_or_default();
            format!("{level:<9}{:<11}{message}\n{fix}", format!("{area:?}"))
        });
        let count = |level| self.0.iter().filter(|finding| finding.level == level).count();
        let (faults, warnings) = (count(Level::Fault), count(Level::Warning));
        let text = format!("{}\nFaults: {faults}. Warnings: {warnings}.", lines.collect::<String>());
        let output = Output::new(&json!({ "faults": faults, "warnings": warnings, "findings": self.0 }), text);
        if faults == 0 { output } else { output.failing("The market needs attention.") }
    }

    fn add(&mut self, area: Area, level: Level, message: impl Display, fix: Option<String>) {
        let message = secrets().iter().fold(format!("{message:#}"), |text, secret| text.replace(secret, "[hidden]"));
        self.0.push(Finding { area, level, message: one_line(&message), fix });
    }
}

/// No check quotes a secret, but a provider's or a library's error might.
fn secrets() -> Vec<String> {
    let mut secrets = Vec::new();
    for (name, value) in env::all() {
        if ["_KEY", "_TOKEN", "_PASSWORD", "_SECRET", "MNEMONIC"].iter().any(|suffix| name.ends_with(suffix)) {
            secrets.push(value.trim_start_matches("0x").to_owned());
        } else if name.contains("RPC") || name == "DATABASE_URL" || name == "ALERT_WEBHOOK_URL" {
            for url in value.split([',', ' ']).filter_map(|url| Url::parse(url).ok()) {
                secrets.extend(url.password().map(String::from));
                secrets.extend(url.query_pairs().map(|(_, value)| value.into_owned()));
                secrets.extend(url.path().rsplit('/').next().filter(|_| name != "DATABASE_URL").map(String::from));
            }
        }
    }
    secrets.retain(|secret| secret.len() >= SHORTEST_SECRET);
    secrets
}
