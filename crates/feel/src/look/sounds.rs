//! What the mixer needs to know of a sound, measured from its samples.

use hound::{SampleFormat, WavReader};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Sound {
    pub seconds: f64,
    /// None for a streamed sound, which the server never decodes.
    pub level: Option<Level>,
}

/// Signal levels, as fractions of full scale.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Level {
    pub rms: f64,
    pub peak: f64,
}

impl Sound {
    pub fn of_wav(bytes: &[u8]) -> Result<Self, String> {
        let mut reader = WavReader::new(bytes).map_err(|cause| cause.to_string())?;
        let spec = reader.spec();
        let full_scale = libm::exp2(f64::from(spec.bits_per_sample) - 1.0);
        let samples: Result<Vec<f64>, _> = match spec.sample_format {
            SampleFormat::Float => reader.samples::<f32>().map(|it| it.map(f64::from)).collect(),
            SampleFormat::Int => {
                reader.samples::<i32>().map(|it| it.map(|it| f64::from(it) / full_scale)).collect()
            }
        };
        let samples = samples.map_err(|cause| cause.to_string())?;
        let count = samples.len() as f64;
        let rms = (samples.iter().map(|sample| sample * sample).sum::<f64>() / count).sqrt();
        let peak = samples.iter().fold(0.0_f64, |peak, sample| peak.max(sample.abs()));
        let seconds = count / f64::from(spec.channels) / f64::from(spec.sample_rate);
        if !(rms.is_finite() && seconds.is_finite()) {
            return Err("it has no samples, or some that are no numbers".into());
        }
        Ok(Self { seconds, level: Some(Level { rms, peak }) })
    }
}
