//! The precision matrix of a fit: what the prior and the results say of the players' strengths.
//!
//! It has an entry for each pair that has met, so its cost grows with the results and not with the
//! square of the field.

use nalgebra::{DMatrix, DVector};

/// A larger field's covariance is estimated, since inverting takes time as the cube of its size.
const MAX_EXACT_PLAYERS: usize = 250;
const SAMPLES: usize = 32;

/// Solving stops at this share of the first residual. Newton's next step takes care of the rest.
const TOLERANCE: f64 = 1e-3;
const MAX_ITERATIONS: usize = 2000;

pub(super) struct Precision {
    prior: f64,
    diagonal: Vec<f64>,
    /// Two players, and the information on the difference of their strengths.
    pairs: Vec<([usize; 2], f64)>,
}

pub(super) enum Covariance {
    Exact(DMatrix<f64>),
    /// A player's variance is what it would be if its opponents were known, plus what their own
    /// uncertainty adds. The first is exact, and only the second is sampled.
    Sampled {
        own: Vec<f64>,
        of_opponents: Vec<[f64; SAMPLES]>,
    },
}

impl Precision {
    pub fn new(players: usize, prior: f64, pairs: Vec<([usize; 2], f64)>) -> Self {
        let mut diagonal = vec![prior; players];
        for &([a, b], information) in &pairs {
            diagonal[a] += information;
            diagonal[b] += information;
        }
        Self { prior, diagonal, pairs }
    }

    pub fn solve(&self, gradient: &[f64]) -> Vec<f64> {
        self.solve_all(gradient.as_chunks::<1>().0.into()).into_flattened()
    }

    /// The covariance of the strengths, measured from their mean. Results say nothing of the mean.
    pub fn covariance(&self) -> Covariance {
        let players = self.diagonal.len();
        if players > MAX_EXACT_PLAYERS {
            return self.sampled_covariance();
        }
        let mut matrix = DMatrix::from_diagonal(&DVector::from_column_slice(&self.diagonal));
        for &([a, b], information) in &self.pairs {
            matrix[(a, b)] -= information;
            matrix[(b, a)] -= information;
        }
        let inverse = matrix.cholesky().expect("the prior makes it positive definite").inverse();
        Covariance::Exact(inverse.add_scalar(-1.0 / (self.prior * players as f64)))
    }

    /// Noise whose covariance is this matrix, solved for, has the inverse as its covariance.
    fn sampled_covariance(&self) -> Covariance {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut draw = |variance: f64| {
            let (signs, size) = (rng.u64(..), variance.sqrt());
            std::array::from_fn(|sample| if signs >> sample & 1 == 0 { size } else { -size })
        };
        let mut noise: Vec<[f64; SAMPLES]> =
            self.diagonal.iter().map(|_| draw(self.prior)).collect();
        let (mut mean, share) = ([0.0; SAMPLES], 1.0 / noise.len() as f64);
        noise.iter().for_each(|own| add(&mut mean, share, own));
        noise.iter_mut().for_each(|own| add(own, -1.0, &mean));
        for &([a, b], information) in &self.pairs {
            let shared = draw(information);
            add(&mut noise[a], 1.0, &shared);
            add(&mut noise[b], -1.0, &shared);
        }
        let own = Vec::from_iter(self.diagonal.iter().map(|it| 1.0 / it));
        let mut of_opponents = self.solve_all(noise.clone());
        for player in 0..own.len() {
            add(&mut of_opponents[player], -own[player], &noise[player]);
        }
        Covariance::Sampled { own, of_opponents }
    }

    /// Conjugate gradients, for `N` right-hand sides at once, with the diagonal as the preconditioner.
    fn solve_all<const N: usize>(&self, mut residual: Vec<[f64; N]>) -> Vec<[f64; N]> {
        let players = residual.len();
        let [mut solution, mut direction, mut image] = [(); 3].map(|()| vec![[0.0; N]; players]);
        let (mut first_size, mut last_size) = (None, f64::INFINITY);
        for _ in 0..MAX_ITERATIONS {
            let size: f64 =
                residual.iter().zip(&self.diagonal).map(|(it, own)| dot(it, it) / own).sum();
            if size <= TOLERANCE * TOLERANCE * *first_size.get_or_insert(size) {
                break;
            }
            for (player, own) in self.diagonal.iter().enumerate() {
                direction[player] = direction[player].map(|it| it * size / last_size);
                add(&mut direction[player], 1.0 / own, &residual[player]);
                image[player] = direction[player].map(|it| it * own);
            }
            for &([a, b], information) in &self.pairs {
                add(&mut image[a], -information, &direction[b]);
                add(&mut image[b], -information, &direction[a]);
            }
            let step = size / direction.iter().zip(&image).map(|(a, b)| dot(a, b)).sum::<f64>();
            for player in 0..players {
                add(&mut solution[player], step, &direction[player]);
                add(&mut residual[player], -step, &image[player]);
            }
            last_size = size;
        }
        solution
    }
}

impl Covariance {
    pub fn between(&self, a: usize, b: usize) -> f64 {
        match self {
            Self::Exact(matrix) => matrix[(a, b)],
            Self::Sampled { own, of_opponents } => {
                dot(&of_opponents[a], &of_opponents[b]) / SAMPLES as f64
                    + if a == b { own[a] } else { 0.0 }
            }
        }
    }
}

fn add<const N: usize>(sum: &mut [f64; N], factor: f64, more: &[f64; N]) {
    for index in 0..N {
        sum[index] += factor * more[index];
    }
}

fn dot<const N: usize>(a: &[f64; N], b: &[f64; N]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
