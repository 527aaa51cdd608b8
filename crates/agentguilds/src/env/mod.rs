//! Settings from the environment, then `.env`, then `agentguilds.toml`. One that is blank counts as unset, and
//! spaces around a value are ignored.

mod files;

use std::{
    collections::BTreeSet,
    fmt::Display,
    path::{Path, PathBuf},
    str::FromStr,
    sync::{Mutex, OnceLock, PoisonError},
    time::Duration,
};

use agentguilds_chain::keys::{self, Key};
use anyhow::{Context, Result, anyhow, bail};

/// Variables that the specifications spell in two ways. The first wins.
const SYNONYMS: [[&str; 2]; 3] =
    [["PORT", "API_PORT"], ["MONAD_RPC", "RPC_URL"], ["GUILD_REGISTRY_ADDRESS", "REGISTRY_ADDRESS"]];

static FILES: OnceLock<Vec<(PathBuf, files::Settings)>> = OnceLock::new();
/// The names that have been looked up.
static ASKED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Reads the files. Their settings never enter the environment, so no child process inherits them.
pub fn load() -> Result<()> {
    let files = files::read(text("AGENTGUILDS_CONFIG").map(PathBuf::from))?;
    FILES.get_or_init(|| files);
    Ok(())
}

fn files() -> impl Iterator<Item = &'static (PathBuf, files::Settings)> {
    FILES.get().into_iter().flatten()
}

/// The value as it was typed, and how many sources that would win over it lack one.
fn find(name: &str) -> Option<(usize, String)> {
    ASKED.lock().unwrap_or_else(PoisonError::into_inner).insert(name.into());
    peek(name)
}

fn peek(name: &str) -> Option<(usize, String)> {
    let values = [std::env::var(name).ok()].into_iter().chain(files().map(|(_, settings)| settings.get(name).cloned()));
    values.enumerate().find_map(|(rank, value)| Some((rank, value.filter(|value| !value.trim().is_empty())?)))
}

pub fn text(name: &str) -> Option<String> {
    find(name).map(|(_, value)| value.trim().to_owned())
}

/// The names of all that is set.
pub fn names() -> BTreeSet<String> {
    let own = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    own.chain(files().flat_map(|(_, settings)| settings.keys().cloned())).collect()
}

/// All that is set, with its value. It does not count as looking any of it up.
pub fn all() -> impl Iterator<Item = (String, String)> {
    names().into_iter().filter_map(|name| peek(&name).map(|(_, value)| (name, value.trim().to_owned())))
}

/// For each file, its settings that nothing has looked up: typing mistakes, or those of another command.
pub fn unused() -> Vec<(&'static Path, Vec<&'static str>)> {
    let asked = ASKED.lock().unwrap_or_else(PoisonError::into_inner);
    let of = |(path, settings): &'static (PathBuf, files::Settings)| {
        let names = settings.iter().filter(|(name, value)| !value.is_empty() && !asked.contains(*name));
        (path.as_path(), names.map(|(name, _)| name.as_str()).collect::<Vec<_>>())
    };
    files().map(of).filter(|(_, names)| !names.is_empty()).collect()
}

/// Each unused setting that is one slip from a name that has been looked up, with that name.
pub fn mistyped() -> Vec<(&'static str, String)> {
    let unused: Vec<_> = unused().into_iter().flat_map(|(_, names)| names).collect();
    let asked = ASKED.lock().unwrap_or_else(PoisonError::into_inner);
    // Numbered settings differ by one digit on purpose.
    let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let meant = |name| asked.iter().find(|known| strsim::osa_distance(&letters(name), &letters(known)) == 1).cloned();
    unused.into_iter().filter_map(|name| Some((name, meant(name)?))).collect()
}

/// Whichever of `name` and its synonyms is set.
pub fn spelling(name: &str) -> Option<&'static str> {
    let synonyms = SYNONYMS.iter().find(|synonyms| synonyms.contains(&name))?;
    let set = synonyms.iter().filter_map(|synonym| Some((find(synonym)?.0, *synonym)));
    set.min_by_key(|(rank, _)| *rank).map(|(_, synonym)| synonym)
}

pub fn parsed<T: FromStr<Err: Display>>(name: &str) -> Result<Option<T>> {
    text(name).map(|value| value.parse().map_err(|cause| anyhow!("{name}: {cause}"))).transpose()
}

/// The key in `name`, such as `AGENT_PRIVATE_KEY`, or in the file that its twin, `AGENT_KEYSTORE`, names.
pub fn key(name: &str) -> Result<Option<Key>> {
    let twin = format!("{}KEYSTORE", name.trim_end_matches("PRIVATE_KEY"));
    match (text(name), text(&twin)) {
        (Some(_), Some(_)) => bail!("Set {name} or {twin}, not both"),
        (Some(digits), None) => Ok(Some(keys::parse(&digits, name)?)),
        (None, Some(path)) => Ok(Some(key_in(path.as_ref()).context(twin)?)),
        (None, None) => Ok(None),
    }
}

/// The key in a file, which may be an encrypted keystore.
pub fn key_in(path: &Path) -> Result<Key> {
    Ok(keys::load(path, password()?.as_deref())?)
}

/// The password of every keystore. Spaces count in it; a file's byte order mark and last line ending do not.
pub fn password() -> Result<Option<String>> {
    let Some(path) = text("KEYSTORE_PASSWORD_FILE") else {
        return Ok(find("KEYSTORE_PASSWORD").map(|(_, password)| password));
    };
    let saved =
        std::fs::read_to_string(&path).with_context(|| format!("Cannot read KEYSTORE_PASSWORD_FILE, {path}"))?;
    Ok(Some(saved.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned()))
}

/// Where a user's own wallets are kept.
pub fn home() -> Result<PathBuf> {
    let usual = || std::env::home_dir().map(|home| home.join(".agentguilds"));
    text("AGENTGUILDS_HOME")
        .map(PathBuf::from)
        .or_else(usual)
        .context("There is no home folder for a wallet; set AGENTGUILDS_HOME")
}

/// A length of time: seconds as a bare number, or words such as `90s`, `1 minute` or `2d`.
#[derive(Clone, Copy, Debug)]
pub struct Span(pub Duration);

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let duration = seconds.or_else(|| humantime::parse_duration(&text).ok());
        duration.map(Self).ok_or_else(|| format!("{text:?} is not a length of time, such as 90s, 10m or 2d"))
    }
}

impl Span {
    /// Whole seconds, as the contract takes them, rounded up: to the contract zero means no review, or the
    /// default expiry. It refuses what is too long, and names its limit.
    pub fn seconds(self) -> u32 {
        self.0.as_nanos().div_ceil(1_000_000_000).try_into().unwrap_or(u32::MAX)
    }
}

/// Parses a flag's value without the spaces around it.
pub fn trimmed<T: FromStr<Err: Display>>(text: &str) -> Result<T, String> {
    text.trim().parse().map_err(|cause: T::Err| cause.to_string())
}
