//! The `audio` section of `GET /feel`. A gain is linear, and a level is a fraction of full scale.

use serde::Serialize;
use utoipa::ToSchema;

/// Counts are since the match began. A look with no mixer has only the first four fields.
#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct FeelAudio {
    /// The number of voices started, other than music.
    pub started: u64,
    /// The number of voices started on the music bus.
    pub music: u64,
    /// Cues that named a sound which is not there.
    pub unplayable: u64,
    /// The last 16 assets started, oldest first.
    pub recent: Vec<String>,
    /// `silent`: a server has no sound device.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// A note about the sound device. A server has no device, so it never sends this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub playing: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_voices: Option<usize>,
    /// Loudest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub voices: Option<Vec<FeelVoice>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sounds: Option<Vec<FeelSound>>,
    /// Absent while there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stacked: Option<Vec<FeelStack>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<FeelLevel>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub buses: Option<Vec<FeelBus>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelBus {
    pub name: String,
    /// The bus's own volume, without that of its parents.
    pub volume: f64,
    pub muted: bool,
}

/// Worked out from each voice's gain and its sound's samples. A streamed sound is not in it.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelLevel {
    /// The RMS level, from the sum of the voices' powers.
    pub rms: f64,
    /// The sum of the voices' peaks. Above 1, the mix can clip.
    pub peak: f64,
    pub max_rms: f64,
    pub max_peak: f64,
}

/// What one asset has done since the match began.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelSound {
    pub asset: String,
    pub plays: u64,
    pub peak_gain: f64,
    pub max_overlap: usize,
    pub max_stacked_loops: usize,
    /// The RMS level of its samples. Absent for a streamed sound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rms: Option<f64>,
}

/// Three or more loops of one asset that have no position, and so sound as one louder copy.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelStack {
    pub asset: String,
    pub voices: usize,
    /// The sum of the voices' gains.
    pub gain: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelVoice {
    pub voice: u64,
    pub asset: String,
    pub bus: String,
    /// The final gain, after the voice's volume, its buses, the rolloff, any fade and the limiter.
    pub gain: f64,
    pub looped: bool,
    pub spatial: bool,
    /// The distance from the camera. It is 0 unless the voice is spatial.
    pub distance: f64,
    pub pitch: f64,
    /// How long it has played.
    pub seconds: f64,
}
