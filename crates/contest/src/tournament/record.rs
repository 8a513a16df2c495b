//! The stored result of one match.

use serde::{Deserialize, Serialize};
use tickpit_protocol::Verdict;

/// One line of `results.jsonl`. These names are a stored format.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub round: u16,
    /// In a knockout, its place in its series, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<u16>,
    pub seed: u64,
    pub sides: [Side; 2],
    pub ticks: u64,
    pub state_hash: String,
    /// A path relative to the tournament's folder.
    pub replay: String,
    /// With a forfeit, the limits that the programs had. Under others it might not have come to one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limits: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Side {
    pub name: String,
    pub player: String,
    /// A hash of a program's files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<String>,
    pub outcome: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<String>,
    /// Equal for matches that this side played alike. Version 1 of the folder has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}
