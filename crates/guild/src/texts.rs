//! Tasks, results and reasons. The chain holds their hashes; the server holds the words.
//!
//! A text is filed under its author as well as its hash. Otherwise anyone could read a private one
//! by putting its hash on a mission of their own.

use std::collections::HashMap;

use agentguilds_http::ApiError;
use agentguilds_store::{Arg, Db, Document, Result, Sql};
use alloy::primitives::{Address, B256, Keccak256};
use serde::{Deserialize, Serialize};
use sqlx::Row;

use crate::model::Mission;

/// Enough for the hexadecimal of the largest contract that Ethereum allows, twice over.
pub const MAX_TASK_BYTES: usize = 128 * 1024;
pub const MAX_RESULT_BYTES: usize = 512 * 1024;
/// A page that carries whole texts ends once they pass this size.
const PAGE_BYTES: i64 = 1 << 20;
const PREVIEW_CHARS: usize = 160;

/// Keccak-256 of the UTF-8, after the salt if there is one. A salt keeps a short private text from being guessed.
pub fn hash(body: &str, salt: Option<B256>) -> B256 {
    let mut hasher = Keccak256::new();
    if let Some(salt) = salt {
        hasher.update(salt);
    }
    hasher.update(body);
    hasher.finalize()
}

/// Refuses a text that is blank or longer than `max_bytes`.
pub fn check(name: &str, body: &str, max_bytes: usize) -> Result<(), ApiError> {
    if body.trim().is_empty() {
        return Err(ApiError::bad_request(format!("The {name} is empty")));
    }
    if body.len() > max_bytes {
        return Err(ApiError::too_large(format!("The {name} is {} bytes; the limit is {max_bytes}", body.len())));
    }
    Ok(())
}

/// Private texts are salted and public ones are not, so a hash never serves as both.
pub(crate) fn check_salt(salt: Option<B256>, private: bool) -> Result<(), ApiError> {
    match (salt, private) {
        (Some(_), false) => Err(ApiError::bad_request("Only the texts of a private mission take a salt")),
        (None, true) => Err(ApiError::bad_request(
            "The texts of a private mission need a salt: 32 random bytes, hashed before the text",
        )),
        _ => Ok(()),
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Text {
    pub author: Address,
    pub hash: B256,
    pub body: String,
    pub salt: Option<B256>,
}

impl Text {
    pub fn new(author: Address, body: String, salt: Option<B256>) -> Self {
        Self { author, hash: hash(&body, salt), body, salt }
    }
}

impl Document for Text {
    const TABLE: &'static str = "texts";
    const COLUMNS: &'static [&'static str] = &["preview"];

    fn key(&self) -> Arg {
        key(self.author, self.hash).into()
    }

    fn columns(&self) -> Vec<Arg> {
        let shown = if self.salt.is_some() { String::new() } else { preview(&self.body) };
        vec![serde_json::Value::from(shown).to_string().into()]
    }
}

/// Texts that have been fetched for a reply.
#[derive(Default)]
pub(crate) struct Texts(HashMap<(Address, B256), Text>);

impl Texts {
    /// Every text of `mission` that `reader` may see.
    pub async fn of(db: &Db, mission: &Mission, reader: Option<Address>) -> Result<Self> {
        if !mission.is_readable_by(reader) {
            return Ok(Self::default());
        }
        let mut texts = Self::load(db, mission.commitments()).await?;
        texts.0.retain(|_, text| mission.private || text.salt.is_none());
        Ok(texts)
    }

    /// Those of `wanted` that were stored for all to read.
    pub async fn public(db: &Db, wanted: Vec<(Address, B256)>) -> Result<Self> {
        let mut texts = Self::load(db, wanted).await?;
        texts.0.retain(|_, text| text.salt.is_none());
        Ok(texts)
    }

    /// The tasks of those `missions` that are public.
    pub async fn tasks(db: &Db, missions: &[Mission]) -> Result<Self> {
        Self::public(db, missions.iter().filter(|mission| !mission.private).map(|m| (m.client, m.task_hash)).collect())
            .await
    }

    async fn load(db: &Db, wanted: Vec<(Address, B256)>) -> Result<Self> {
        let keys: Vec<Arg> = wanted.into_iter().map(|(author, hash)| key(author, hash).into()).collect();
        Ok(Self(db.get_many::<Text>(&keys).await?.into_iter().map(|text| ((text.author, text.hash), text)).collect()))
    }

    pub fn get(&self, author: Address, hash: B256) -> Option<String> {
        self.0.get(&(author, hash)).map(|text| text.body.clone())
    }

    pub fn task(&self, mission: &Mission) -> Option<String> {
        self.get(mission.client, mission.task_hash)
    }

    /// The result of a step, counted from 1.
    pub fn result(&self, mission: &Mission, step: u64) -> Option<String> {
        let delivery = mission.deliveries.get(step.checked_sub(1)? as usize)?;
        self.get(delivery.agent, delivery.hash)
    }

    pub fn salts(&self) -> impl Iterator<Item = (B256, B256)> {
        self.0.values().filter_map(|text| Some((text.hash, text.salt?)))
    }
}

/// Drops the end of a page whose `texts` would be too large, without reading them. Returns whether it dropped any.
pub(crate) async fn shorten(
    db: &Db,
    page: &mut Vec<Mission>,
    texts: impl Fn(&Mission) -> Vec<(Address, B256)>,
) -> Result<bool> {
    let keys = |mission: &Mission| texts(mission).into_iter().map(|(author, hash)| key(author, hash));
    let wanted: Vec<Arg> = page.iter().flat_map(keys).map(Into::into).collect();
    let mut sizes = HashMap::<String, i64>::new();
    for row in db.rows_by_key(&Sql::new("select key, cast(octet_length(doc) as bigint) from texts"), &wanted).await? {
        sizes.insert(row.try_get(0)?, row.try_get(1)?);
    }
    let (length, mut bytes) = (page.len(), 0);
    page.retain(|mission| {
        let has_room = bytes < PAGE_BYTES;
        bytes += keys(mission).filter_map(|key| sizes.get(&key)).sum::<i64>();
        has_room
    });
    Ok(page.len() < length)
}

/// The start of each mission's task, if it is stored. That of a private text is empty.
pub(crate) async fn previews(db: &Db, missions: &[Mission]) -> Result<Vec<Option<String>>> {
    let keys: Vec<String> = missions.iter().map(|mission| key(mission.client, mission.task_hash)).collect();
    let mut found = HashMap::<String, String>::new();
    for row in db
        .rows_by_key(
            &Sql::new("select key, preview from texts"),
            &keys.iter().map(|key| key.as_str().into()).collect::<Vec<_>>(),
        )
        .await?
    {
        found.insert(row.try_get(0)?, serde_json::from_str(row.try_get(1)?)?);
    }
    Ok(keys.iter().map(|key| found.get(key).cloned()).collect())
}

pub fn preview(body: &str) -> String {
    match body.char_indices().nth(PREVIEW_CHARS) {
        Some((end, _)) => format!("{}…", &body[..end]),
        None => body.to_owned(),
    }
}

fn key(author: Address, hash: B256) -> String {
    format!("{author:#x}:{hash}")
}

#[cfg(test)]
mod tests {
    use alloy::primitives::b256;

    use super::*;

    #[test]
    fn hashes_as_v4_clients_do() {
        assert_eq!(hash("a meme", None), b256!("15138083c6cd16020f59b3cbe723f3a36f1a1aed5431da5e0c8f1f3eaeefa355"));
        assert_ne!(hash("a meme", Some(B256::ZERO)), hash("a meme", None));
    }
}
