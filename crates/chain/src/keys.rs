//! Private keys and other secrets: reading them as people paste them, and keeping them in files.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use alloy::{
    consensus::crypto::secp256k1::sign_message,
    hex,
    primitives::{B256, Signature, eip191_hash_message},
};

use crate::keystore;
pub use alloy::signers::local::PrivateKeySigner as Key;

/// No variant holds the secret, so these are safe to print.
#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error("{0} is not a private key: it must be 64 hexadecimal digits, with or without 0x")]
    Malformed(String),
    #[error("cannot use {path}: {source}")]
    File { path: PathBuf, source: io::Error },
    #[error("{0} is an encrypted keystore; give its password in KEYSTORE_PASSWORD or KEYSTORE_PASSWORD_FILE")]
    Locked(PathBuf),
    #[error("the password does not open {0}")]
    WrongPassword(PathBuf),
    #[error("{0} is not a version 3 keystore, as geth and cast write them: {1}")]
    NotAKeystore(PathBuf, String),
}

/// Reads a key. `origin` names where it came from, for the error.
pub fn parse(text: &str, origin: &str) -> Result<Key, KeyError> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '\u{feff}'));
    text.to_ascii_lowercase().parse().map_err(|_| KeyError::Malformed(origin.to_owned()))
}

/// What the key's own `sign_hash_sync` gives, but from libsecp256k1, which is several times faster.
pub fn sign(key: &Key, hash: B256) -> Signature {
    sign_message(key.to_bytes(), hash).expect("a local key signs any hash")
}

/// Likewise for `personal_sign`, of EIP-191.
pub fn sign_text(key: &Key, text: impl AsRef<[u8]>) -> Signature {
    sign(key, eip191_hash_message(text))
}

/// The key in the file at `path`, which is made on first use.
pub fn load_or_create(path: &Path) -> Result<Key, KeyError> {
    load_or_seal(path, &Key::random(), None)
}

/// As [`load_or_create`], but a new file gets `fresh`, and given a password is an encrypted keystore.
pub fn load_or_seal(path: &Path, fresh: &Key, password: Option<&str>) -> Result<Key, KeyError> {
    if !path.exists() {
        let text =
            password.map_or_else(|| Ok(hex::encode(fresh.to_bytes())), |password| keystore::seal(fresh, password));
        text.and_then(|text| create(path, &text)).map_err(|source| KeyError::File { path: path.into(), source })?;
    }
    load(path, password)
}

/// The key in a file that holds its digits, or an encrypted keystore.
pub fn load(path: &Path, password: Option<&str>) -> Result<Key, KeyError> {
    let text = fs::read_to_string(path).map_err(|source| KeyError::File { path: path.into(), source })?;
    match text.trim_start_matches('\u{feff}').trim() {
        json if json.starts_with('{') => keystore::open(path, json, password),
        digits => parse(digits, &path.display().to_string()),
    }
}

/// The text in the file at `path`. If there is none, 32 random bytes are written there first,
/// readable by the user alone. Processes that race to create it all end up with the same secret.
pub fn secret(path: &Path) -> Result<String, KeyError> {
    secret_or(path, B256::random())
}

/// As [`secret`], but a new file gets `fresh`.
pub fn secret_or(path: &Path, fresh: B256) -> Result<String, KeyError> {
    let read = || {
        if !path.exists() {
            create(path, &hex::encode(fresh))?;
        }
        Ok(fs::read_to_string(path)?.trim().to_owned())
    };
    read().map_err(|source| KeyError::File { path: path.to_owned(), source })
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(file, "{text}")?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(&path) {
        Err(lost) if lost.error.kind() != io::ErrorKind::AlreadyExists => Err(lost.error),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use alloy::signers::SignerSync;

    use super::*;

    #[test]
    fn signs_as_the_key_itself_does() {
        for (key, hash) in (0..20).map(|_| (Key::random(), B256::random())) {
            assert_eq!(sign(&key, hash), key.sign_hash_sync(&hash).unwrap());
            assert_eq!(sign_text(&key, hash), key.sign_message_sync(hash.as_slice()).unwrap());
        }
    }

    #[test]
    fn reads_a_key_however_it_was_pasted() {
        let key = Key::random();
        let digits = hex::encode(key.to_bytes());
        let upper = digits.to_uppercase();
        for text in
            [format!("0x{digits}"), format!(" {digits}\r\n"), format!("0X{upper}"), format!("\u{feff}\"{digits}\"")]
        {
            assert_eq!(parse(&text, "KEY").unwrap().address(), key.address());
        }
    }

    #[test]
    fn a_bad_key_is_not_repeated_in_the_error() {
        let error = parse("abcdef123456", "AGENT_PRIVATE_KEY").unwrap_err().to_string();
        assert!(error.contains("AGENT_PRIVATE_KEY") && !error.contains("abcdef"));
    }

    #[test]
    fn a_key_file_is_made_once() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("keys/wallet.key");
        assert_eq!(load_or_create(&path).unwrap().address(), load_or_create(&path).unwrap().address());
    }
}
