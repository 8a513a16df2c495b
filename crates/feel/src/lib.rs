//! The stage: what a spectator of one unit sees, hears and feels.
