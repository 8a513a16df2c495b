//! The stage, on real matches with the default look and with looks that are changed to be wrong.

mod camera;
mod cue_endings;
mod cues;
mod faults;
mod looks;
mod mixing;
mod models;
mod presence;
mod show;
mod watchers;
mod wav_files;
