//! What the mixer needs to know of a sound, measured from its samples.

use std::io::{ErrorKind, Read};

use symphonia::{
    core::{
        codecs::audio::{
            AudioCodecParameters, AudioDecoder,
            well_known::{CODEC_ID_PCM_F64LE, CODEC_ID_PCM_S32LE},
        },
        errors::Error,
        formats::FormatReader,
        io::{MediaSourceStream, ReadOnlySource},
    },
    default::{codecs::PcmDecoder, formats::WavReader},
};
use tickpit_protocol::input::{Key, Mistake};
use tickpit_text::quote;

use super::check::Checker;

const CUT_SHORT: &str = "it is cut short";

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

impl Checker<'_> {
    pub(super) fn wav(&mut self, asset: &str, bytes: &[u8], path: [Key; 3]) {
        let name = quote(asset);
        match measure(bytes) {
            Ok((sound, format)) => {
                self.made.sounds.insert(asset.into(), sound);
                self.made.warnings.extend(unplayable_samples(&format).map(|samples| {
                    let message = format!(
                        "{name} has {samples}, which Chrome cannot play; save it as 16-bit PCM"
                    );
                    Mistake::at(path, message)
                }));
            }
            // Decoders differ on flawed headers, so a refusal must not keep a server from starting.
            Err(why) => self.made.defects.push(Mistake::at(
                path,
                format!(
                    "{name} is no WAV file that can be read ({why}); save it as PCM, or list it in \
                     audio.streamed"
                ),
            )),
        }
    }
}

fn unplayable_samples(format: &AudioCodecParameters) -> Option<&'static str> {
    match (format.codec, format.bits_per_sample) {
        (CODEC_ID_PCM_F64LE, _) => Some("64-bit samples"),
        (CODEC_ID_PCM_S32LE, Some(24)) => Some("24-bit samples padded to 32 bits"),
        _ => None,
    }
}

fn reason(error: Error) -> String {
    match error {
        Error::IoError(_) => CUT_SHORT.into(),
        Error::DecodeError(why) | Error::Unsupported(why) => why.into(),
        other => other.to_string(),
    }
}

fn open(bytes: &[u8]) -> Result<WavReader<'_>, String> {
    // Many tools write the whole file's length wrongly, and players ignore it. This says "unknown".
    const ANY_LENGTH: &[u8] = &[0xff; 4];
    let (header, rest) = bytes.split_at_checked(8).ok_or(CUT_SHORT)?;
    let source = ReadOnlySource::new(header[..4].chain(ANY_LENGTH).chain(rest));
    let stream = MediaSourceStream::new(Box::new(source), Default::default());
    WavReader::try_new(stream, Default::default()).map_err(reason)
}

/// Holds only one packet of samples at a time, whatever length the file claims.
fn measure(bytes: &[u8]) -> Result<(Sound, AudioCodecParameters), String> {
    let mut reader = open(bytes)?;
    let track = reader.tracks().first().ok_or("it has no track")?;
    let format = track.codec_params.as_ref().and_then(|it| it.audio()).ok_or("it has no audio")?;
    // A file that was written to a pipe does not say how long it is.
    let (format, declared_frames) = (format.clone(), track.duration.map_or(0, |it| it.get()));
    let mut decoder = PcmDecoder::try_new(&format, &Default::default()).map_err(reason)?;
    let (mut frames, mut count, mut squares, mut peak) = (0, 0, 0.0, 0.0_f64);
    let mut samples: Vec<f64> = Vec::new();
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) => packet,
            Ok(None) => break,
            Err(Error::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => break,
            Err(error) => return Err(reason(error)),
        };
        let decoded = decoder.decode(&packet).map_err(reason)?;
        decoded.copy_to_vec_interleaved(&mut samples);
        (frames, count) = (frames + decoded.frames() as u64, count + samples.len());
        for sample in &samples {
            (squares, peak) = (squares + sample * sample, peak.max(sample.abs()));
        }
    }
    if frames < declared_frames {
        return Err(CUT_SHORT.into());
    }
    let rms = (squares / count as f64).sqrt();
    let seconds = frames as f64 / f64::from(format.sample_rate.unwrap_or(0));
    if !(rms.is_finite() && seconds.is_finite()) {
        return Err("it has no samples or no sample rate, or samples that are not numbers".into());
    }
    Ok((Sound { seconds, level: Some(Level { rms, peak }) }, format))
}
