//! The way that a model faces in its file.

use std::{f64::consts::FRAC_1_SQRT_2, fmt, str::FromStr};

use glam::{DQuat, DVec3};
use serde::Deserialize;
use utoipa::ToSchema;

/// The axis of its file that a model faces along.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
pub enum Forward {
    #[default]
    #[serde(rename = "+Z")]
    PlusZ,
    #[serde(rename = "-Z")]
    MinusZ,
    #[serde(rename = "+X")]
    PlusX,
    #[serde(rename = "-X")]
    MinusX,
}

impl Forward {
    pub(crate) const ALL: [Self; 4] = [Self::PlusZ, Self::MinusZ, Self::PlusX, Self::MinusX];

    /// The rotation from the file's space to the rig's frame, in which the model faces +Z.
    pub fn rotation(self) -> DQuat {
        let [sine, cosine] = match self {
            Self::PlusZ => [0.0, 1.0],
            Self::MinusZ => [1.0, 0.0],
            Self::PlusX => [-FRAC_1_SQRT_2, FRAC_1_SQRT_2],
            Self::MinusX => [FRAC_1_SQRT_2, FRAC_1_SQRT_2],
        };
        DQuat::from_xyzw(0.0, sine, 0.0, cosine)
    }

    pub(crate) fn axis(self) -> DVec3 {
        self.rotation().inverse() * DVec3::Z
    }
}

impl fmt::Display for Forward {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::PlusZ => "+Z",
            Self::MinusZ => "-Z",
            Self::PlusX => "+X",
            Self::MinusX => "-X",
        })
    }
}

impl FromStr for Forward {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|it| it.to_string() == text).ok_or("write +Z, -Z, +X or -X")
    }
}
