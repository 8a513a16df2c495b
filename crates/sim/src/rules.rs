//! The versions of the rules and of `stateHash`. A match keeps those that it began with.

/// What a match's results and hashes depend on, besides its arena, its seed and its inputs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rules {
    /// Rises when an earlier release could not reproduce a new match.
    pub version: u32,
    /// Which parts of the state the hash covers.
    pub hash_version: u32,
}

impl Rules {
    /// Every version that this build reproduces exactly, oldest first. None is ever removed.
    /// Version 3 plays as version 2 does. It hashes more, and its results quote no secret phrase.
    pub const SUPPORTED: [Self; 2] =
        [Self { version: 2, hash_version: 1 }, Self { version: 3, hash_version: 2 }];

    /// The rules of a new match.
    pub const LATEST: Self = Self::SUPPORTED[Self::SUPPORTED.len() - 1];

    pub fn of_version(version: u32) -> Option<Self> {
        Self::SUPPORTED.into_iter().find(|rules| rules.version == version)
    }

    /// The rules to try for a recorded version. If they are not of that version, only the recording's
    /// hashes can tell whether they reproduce it.
    pub fn nearest_to(version: u32) -> Self {
        Self::SUPPORTED.into_iter().find(|rules| rules.version >= version).unwrap_or(Self::LATEST)
    }
}
