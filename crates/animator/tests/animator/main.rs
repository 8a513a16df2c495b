//! The animator through its public API, on small rigs whose poses can be worked out by hand.

mod blending;
mod bounds;
mod constraints;
mod exports;
mod facing;
mod files;
mod measures;
mod puppet;
mod states;
mod unskinned;
