//! Makes the default look's models, clips and sounds.
//!
//! Models are in metres, with Y up, and face +Z, so their left is +X. The bytes are the same on
//! every machine: all trigonometry is `libm`'s, and all noise is seeded.

mod beacon;
mod glb;
mod mech;
mod mesh;
mod rig;
mod solid;
mod sound;

/// Every file, as its path inside a look and its bytes.
pub fn files() -> Vec<(String, Vec<u8>)> {
    let models = [("mech.glb", mech::model()), ("beacon.glb", beacon::model())];
    let models = models.iter().map(|(name, model)| (name.to_string(), glb::encode(model)));
    let sounds =
        sound::all().into_iter().map(|(name, sound)| (format!("sounds/{name}.wav"), sound.wav()));
    models.chain(sounds).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_files_are_small_and_the_same_each_time() {
        let files = super::files();
        assert!(files == super::files());
        assert!(files.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() < 2_000_000);
    }
}
