//! One running sidecar. `xmtp/sidecar/main.js` describes the lines that pass between it and the peer.

use std::{path::Path, process::Stdio, sync::Arc, time::Duration};

use agentguilds_chain::keys::{self, Key};
use agentguilds_http::wire::Account;
use alloy::{hex, primitives::keccak256};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    process::{Child, ChildStderr, ChildStdin, ChildStdout},
    sync::{Notify, mpsc},
    task::JoinHandle,
};

use super::{Network, Programs, install::missing};
use crate::{Error, Result};

/// Longer than the SDK's own retries.
const PATIENCE: Duration = Duration::from_secs(90);

#[derive(Deserialize)]
pub struct Reading {
    pub pages: Vec<Page>,
    pub more: bool,
}

#[derive(Deserialize)]
pub struct Page {
    pub conversation: String,
    /// Given back when a sidecar starts, it resumes after these messages.
    pub cursor: Value,
    pub messages: Vec<Incoming>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Incoming {
    pub senders: Vec<Account>,
    pub sent_at: u64,
    pub text: Option<String>,
    /// It says that members were added.
    pub newcomers: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    wake: bool,
    sign: Option<String>,
    result: Value,
    error: Option<String>,
    lasting: bool,
}

pub struct Link {
    pub installations: u64,
    input: ChildStdin,
    lines: mpsc::UnboundedReceiver<Line>,
    complaint: Option<JoinHandle<Option<String>>>,
    _child: Child,
}

impl Link {
    /// Starts a sidecar with its database in `folder`. It notifies `wake` when there may be something to read.
    pub async fn open(
        programs: &Programs,
        network: &Network,
        key: &Key,
        folder: &Path,
        cursors: Value,
        wake: Arc<Notify>,
    ) -> Result<Self> {
        let mut child = programs.command("sidecar/main.js").stderr(Stdio::piped()).spawn().map_err(missing)?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both were piped");
        let (forward, lines) = mpsc::unbounded_channel();
        tokio::spawn(listen(output, forward, wake));
        let complaint = child.stderr.take().map(|stderr| tokio::spawn(last_complaint(stderr)));
        let mut link = Self { installations: 0, input, lines, complaint, _child: child };

        let settings = json!({
            "network": network.to_string(),
            "address": key.address(),
            "dbPath": std::path::absolute(folder.join("xmtp.db3"))?,
            "dbKey": keccak256([b"agentguilds xmtp database".as_slice(), key.to_bytes().as_slice()].concat()),
            "cursors": cursors,
        });
        link.installations = link.exchange("open", settings, Some(key)).await?;
        Ok(link)
    }

    /// After [`Error::Sidecar`] the link is out of step, and must be dropped.
    pub async fn call<T: DeserializeOwned>(&mut self, method: &str, params: Value) -> Result<T> {
        self.exchange(method, params, None).await
    }

    async fn exchange<T: DeserializeOwned>(&mut self, method: &str, params: Value, key: Option<&Key>) -> Result<T> {
        self.write(json!({ "method": method, "params": params })).await?;
        loop {
            let line = tokio::time::timeout(PATIENCE, self.lines.recv()).await;
            let Some(line) = line.map_err(|_| Error::Sidecar("it did not answer".into()))? else {
                return Err(self.ended().await);
            };
            match (line.sign, line.error) {
                (Some(text), _) => {
                    let key = key.filter(|_| is_registration(&text));
                    let signature = key.map(|key| keys::sign_text(key, &text));
                    let signature = signature.ok_or_else(|| Error::Sidecar("it asked to sign other text".into()))?;
                    self.write(json!({ "signature": hex::encode(signature.as_bytes()) })).await?;
                }
                (None, Some(error)) if line.lasting => return Err(Error::Refused(error)),
                // The SDK appends a table of statistics.
                (None, Some(error)) => return Err(Error::Xmtp(error.lines().next().unwrap_or_default().trim().into())),
                (None, None) => {
                    return serde_json::from_value(line.result).map_err(|error| Error::Sidecar(error.to_string()));
                }
            }
        }
    }

    async fn write(&mut self, line: Value) -> Result<()> {
        match self.input.write_all(format!("{line}\n").as_bytes()).await {
            Ok(()) => Ok(()),
            Err(_) => Err(self.ended().await),
        }
    }

    async fn ended(&mut self) -> Error {
        let complaint = match self.complaint.take() {
            Some(reading) => reading.await.unwrap_or_default(),
            None => None,
        };
        Error::Sidecar(complaint.unwrap_or_else(|| "it ended".into()))
    }
}

/// The key signs for XMTP only to make its inbox or add an installation, and nothing that hands the inbox over.
fn is_registration(text: &str) -> bool {
    let mut actions = text.lines().filter_map(|line| line.strip_prefix("- "));
    text.starts_with("XMTP : Authenticate to inbox\n")
        && actions.all(|action| matches!(action, "Create inbox" | "Grant messaging access to app"))
}

async fn listen(output: ChildStdout, forward: mpsc::UnboundedSender<Line>, wake: Arc<Notify>) {
    let mut lines = BufReader::new(output).lines();
    while let Ok(Some(text)) = lines.next_line().await {
        match serde_json::from_str::<Line>(&text) {
            Ok(line) if line.wake => wake.notify_one(),
            Ok(line) => drop(forward.send(line)),
            Err(_) => tracing::debug!(text, "the sidecar wrote something else"),
        }
    }
}

async fn last_complaint(stderr: ChildStderr) -> Option<String> {
    let (mut lines, mut complaint) = (BufReader::new(stderr).lines(), None);
    while let Ok(Some(text)) = lines.next_line().await {
        tracing::debug!(text, "sidecar");
        if text.contains("Error") {
            complaint = Some(text.trim().to_owned());
        }
    }
    complaint
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_key_signs_only_a_registration() {
        let text = |action| format!("XMTP : Authenticate to inbox\n\nInbox ID: 1\n\n- {action}\n  (ID: 2)\n");
        assert!(is_registration(&text("Grant messaging access to app")));
        assert!(!is_registration(&text("Change inbox recovery address")));
        assert!(!is_registration("claim-mission:{}:1"));
    }
}
