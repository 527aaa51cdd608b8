//! The USDC in the oracle's contract: the analysts' stakes, and the host's purse.

use agentguilds_chain::{Asset, Call, Error::Reverted, Rpc, Wallet};
use agentguilds_contracts::usdc;
use agentguilds_guild::client::Api;
use agentguilds_http::{
    discovery::{Config, Sister},
    wire::{Account, iso_seconds},
};
use agentguilds_oracle::contract::argus;
use alloy::{
    primitives::{Address, B256},
    sol_types::SolError,
};
use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::cli::{Connection, Output};

pub struct Funds {
    wallet: Wallet,
    rpc: Rpc,
    oracle: Address,
    usdc: Address,
}

impl Funds {
    pub async fn open(connection: &Connection) -> Result<Self> {
        let (wallet, rpc, Config { contracts, .. }) = connection.wallet_in(Sister::Oracle, connection.key()?).await?;
        let (oracle, usdc) =
            contracts.argus_oracle.zip(contracts.usdc).context("This market's oracle takes no stakes")?;
        Ok(Self { wallet, rpc, oracle: oracle.0, usdc: usdc.0 })
    }

    pub async fn stake(&self, amount: &str, analyst: Option<Account>) -> Result<Output> {
        let (amount, own) = (Asset::USDC.parse(amount)?, self.wallet.address());
        let held = self.rpc.view(self.usdc, &usdc::balanceOfCall { account: own }).await?;
        ensure!(held >= amount, "{own} holds {}, not {}", Asset::USDC.label(held), Asset::USDC.label(amount));
        let analyst = analyst.map_or(own, |analyst| analyst.0);
        self.wallet.send(Call::new(self.usdc, &usdc::approveCall { spender: self.oracle, value: amount })).await?;
        let receipt = self.wallet.send(Call::new(self.oracle, &argus::stakeCall { analyst, amount })).await?;
        let stake = Asset::USDC.decimal(self.rpc.view(self.oracle, &argus::stakeOfCall { analyst }).await?);
        let data = json!({ "wallet": Account(analyst), "stake": stake, "txHash": receipt.transaction_hash });
        Ok(Output::new(&data, format!("{analyst} has {stake} USDC at stake.")))
    }

    pub async fn unstake(&self) -> Result<Output> {
        let analyst = self.wallet.address();
        let stake = self.rpc.view(self.oracle, &argus::stakeOfCall { analyst }).await?;
        ensure!(!stake.is_zero(), "{analyst} has no stake");
        let (stake, free_at) = (Asset::USDC.decimal(stake), argus::freeAtCall { analyst });
        if self.rpc.view(self.oracle, &free_at).await?.is_zero() {
            self.wallet.send(Call::new(self.oracle, &argus::giveNoticeCall {})).await?;
        }
        match self.wallet.send(Call::new(self.oracle, &argus::releaseCall { analyst })).await {
            Ok(receipt) => {
                let data = json!({ "released": stake, "txHash": receipt.transaction_hash });
                Ok(Output::new(&data, format!("{stake} USDC is back in {analyst}.")))
            }
            Err(Reverted(reason)) if reason.starts_with(&argus::NotFree::SELECTOR) => {
                let when = iso_seconds(self.rpc.view(self.oracle, &free_at).await?.saturating_to());
                let text = format!("Notice is given. Run this again after {when} to take out {stake} USDC.");
                Ok(Output::new(&json!({ "stake": stake, "freeAt": when }), text))
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Takes out `amount`, but not what the analysts are owed: the contract does not know of that.
    pub async fn draw(&self, api: &Api, amount: &str, to: Option<Account>) -> Result<Output> {
        let (amount, to) = (Asset::USDC.parse(amount)?, to.map_or(self.wallet.address(), |to| to.0));
        ensure!(!amount.is_zero(), "The amount must be more than zero");
        let payments: Value = api.bare("/agent-payments").await?;
        let owed = Asset::USDC.parse(payments["feesOwed"].as_str().context("The server does not say what is owed")?)?;
        let free = self.rpc.view(self.oracle, &argus::purseCall {}).await?.saturating_sub(owed);
        ensure!(amount <= free, "The purse holds {} beyond what the analysts are owed", Asset::USDC.label(free));
        let call = argus::payOutCall { key: B256::random(), to, amount };
        let receipt = match self.wallet.send(Call::new(self.oracle, &call)).await {
            Err(Reverted(reason)) if reason.starts_with(&argus::NotOperator::SELECTOR) => {
                bail!("{} is not the oracle's owner or operator; name that key with --key-file", self.wallet.address())
            }
            outcome => outcome?,
        };
        let [amount, left] = [amount, free - amount].map(|units| Asset::USDC.decimal(units));
        let data = json!({ "amount": amount, "to": Account(to), "left": left, "txHash": receipt.transaction_hash });
        Ok(Output::new(&data, format!("Sent {amount} USDC to {to}. {left} USDC is left for scans.")))
    }
}
