//! The rules, each tested as it reads: a few lines of map, a few commands, and the frame expected.

mod checkers;
mod combat;
mod corpus;
mod crowded;
mod determinism;
mod energy;
mod fairness;
mod fog;
mod football;
mod heat;
mod height;
mod last_standing;
mod modes;
mod movement;
mod notices;
mod pit;
mod random_play;
mod scenarios;
mod side_scores;
mod state_hash;
mod stun;
mod teamwork;
mod tow;
mod vision;
