//! The animator's errors. Programs may match on an error's name, and on the code at the start of
//! its message.

use thiserror::Error;

/// A refused call. The call has changed nothing except the count of misses (unknown names).
#[derive(Debug, Clone, PartialEq, Eq, Error)]
pub enum AnimatorError {
    #[error("animator-state-unknown: {0}")]
    UnknownState(String),
    #[error("animator-param-unknown: {0}")]
    UnknownParam(String),
    #[error("animator-ik-unknown: {0}")]
    UnknownChain(String),
    #[error("animator-look-at-missing: this animator declares no `lookAt`; add one")]
    NoLookAt,
    #[error("animator-play-unknown: {0}")]
    PlayUnknown(String),
    #[error("animator-play-invalid: {0}")]
    PlayInvalid(String),
    #[error("{0}")]
    Range(String),
}

impl AnimatorError {
    pub fn name(&self) -> &'static str {
        match self {
            Self::UnknownState(_) => "AnimatorStateError",
            Self::UnknownParam(_) => "AnimatorParamError",
            Self::UnknownChain(_) => "AnimatorIkError",
            Self::NoLookAt => "AnimatorLookAtError",
            Self::PlayUnknown(_) | Self::PlayInvalid(_) => "AnimatorPlayError",
            Self::Range(_) => "RangeError",
        }
    }
}

/// What is wrong with a model's file. Each message is written to follow the file's name.
#[derive(Debug, Clone, PartialEq, Eq, Error)]
pub enum RigError {
    #[error("is not glTF 2.0 ({0}); export the model as .glb")]
    Foreign(String),
    #[error("is damaged: {0}; export it again")]
    Damaged(String),
    #[error("has no skin, no mesh and no moving node; export it with the model selected")]
    Empty,
    #[error("needs the extension {name}, which tickpit cannot read; {fix}")]
    Extension { name: String, fix: &'static str },
    #[error("needs the file {0}, which is not beside it; put it there, or export one .glb")]
    MissingBuffer(String),
    #[error(
        "needs the image {0}, which is not beside it; put it there as PNG, JPEG or WebP, or \
         export one .glb"
    )]
    MissingImage(String),
    #[error("has over {1} {0}; use at most that many")]
    TooLarge(&'static str, usize),
}
