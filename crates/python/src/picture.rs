//! A match from above, with no fog, as RGB pixels. It is for people, and never an observation.

use tickpit_geometry::{DVec2, IVec2, direction, rectangle};
use tickpit_protocol::{Ground, ObjectKind, Terrain, WorldView};

type Color = [u8; 3];

const MAX_TILE_PIXELS: u32 = 16;
const MAX_SIDE_PIXELS: u32 = 2048;

const WHITE: Color = [240, 240, 240];
const SIDE_COLORS: [Color; 6] = [
    [235, 80, 70],
    [70, 150, 245],
    [90, 205, 110],
    [240, 190, 60],
    [190, 110, 235],
    [70, 210, 210],
];

#[derive(Default)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Color>,
    tile_pixels: i32,
}

impl Picture {
    pub fn of(world: &WorldView) -> Self {
        let Some(map) = &world.map else { return Self::default() };
        let scale = (MAX_SIDE_PIXELS / map.width.max(map.height)).clamp(1, MAX_TILE_PIXELS);
        let (width, height) = ((map.width * scale) as usize, (map.height * scale) as usize);
        let pixels = vec![Color::default(); width * height];
        let mut picture = Self { width, height, pixels, tile_pixels: scale as i32 };
        for (y, row) in (0..).zip(&map.rows) {
            for (x, glyph) in (0..).zip(row.chars()) {
                if let Some(&ground) = map.legend.get(&*glyph.encode_utf8(&mut [0; 4])) {
                    picture.tint_tile(IVec2::new(x, y), ground_color(ground), 1.0);
                }
            }
        }
        picture.draw_things(world);
        picture
    }

    fn draw_things(&mut self, world: &WorldView) {
        let mut sides = Vec::new();
        for side in world.units.iter().map(|unit| &**unit.me.side()) {
            sides.extend((!sides.contains(&side)).then_some(side));
        }
        let color_of = |side: &str| {
            let place = sides.iter().position(|known| *known == side);
            place.map_or(WHITE, |place| SIDE_COLORS[place % SIDE_COLORS.len()])
        };
        for (owner, tiles) in &world.owned_tiles {
            tiles.iter().for_each(|&tile| self.tint_tile(tile.into(), color_of(owner), 0.35));
        }
        for zone in &world.zones {
            let side = zone.holder.as_deref().or(zone.team.as_deref());
            self.tint_disc(
                zone.position.xy(),
                zone.radius_meters,
                side.map_or(WHITE, color_of),
                0.25,
            );
        }
        if let Some(ring) = world.mode_params.ring {
            let scale = f64::from(self.tile_pixels);
            let pixels =
                rectangle(IVec2::ZERO, IVec2::new(self.width as i32, self.height as i32) - 1);
            for at in
                pixels.filter(|at| ring.depth_after(0.0, (at.as_dvec2() + 0.5) / scale - 0.5) < 0.0)
            {
                self.tint(at, [255, 90, 50], 0.3);
            }
        }
        for corpse in &world.corpses {
            self.tint_disc(corpse.position.xy(), corpse.body_radius_meters, [95, 80, 80], 1.0);
        }
        for object in &world.objects {
            let color = match object.kind {
                ObjectKind::Ball => WHITE,
                ObjectKind::EnergyCell => [130, 255, 170],
                ObjectKind::Flag => object.team.as_deref().map_or(WHITE, color_of),
                _ => [185, 140, 85],
            };
            self.tint_disc(object.position.xy(), object.radius_meters, color, 1.0);
        }
        for unit in world.units.iter().filter(|unit| unit.me.alive) {
            let (at, radius) = (unit.me.position.xy(), unit.body_radius_meters);
            if unit.me.shield_energy > 0.0 {
                self.tint_disc(at, radius + 0.2, [150, 220, 255], 0.5);
            }
            self.tint_disc(at, radius, color_of(unit.me.side()), 1.0);
            let muzzle = at + radius * direction(unit.me.torso_facing_degrees);
            self.tint_disc(muzzle, 0.35 * radius, WHITE, 1.0);
        }
        for drone in &world.drones {
            self.tint_disc(drone.position.xy(), 0.2, [150, 220, 255], 1.0);
        }
        for shot in &world.projectiles {
            self.tint_disc(shot.position.xy(), 0.12, [255, 235, 120], 1.0);
        }
    }

    fn tint_tile(&mut self, tile: IVec2, color: Color, share: f64) {
        let corner = tile * self.tile_pixels;
        rectangle(corner, corner + self.tile_pixels - 1).for_each(|at| self.tint(at, color, share));
    }

    fn tint_disc(&mut self, centre: DVec2, radius_meters: f64, color: Color, share: f64) {
        let scale = f64::from(self.tile_pixels);
        let (centre, radius) = ((centre + 0.5) * scale - 0.5, radius_meters * scale);
        let first = (centre - radius).as_ivec2().max(IVec2::ZERO);
        let last =
            (centre + radius).as_ivec2().min(IVec2::new(self.width as i32, self.height as i32));
        for at in rectangle(first, last).filter(|at| at.as_dvec2().distance(centre) <= radius) {
            self.tint(at, color, share);
        }
    }

    fn tint(&mut self, at: IVec2, color: Color, share: f64) {
        let (x, y) = (at.x as usize, at.y as usize);
        if x < self.width && y < self.height {
            for (old, new) in self.pixels[y * self.width + x].iter_mut().zip(color) {
                *old = (f64::from(*old) * (1.0 - share) + f64::from(new) * share) as u8;
            }
        }
    }
}

fn ground_color(ground: Ground) -> Color {
    let color: Color = match ground.terrain {
        Terrain::Floor | Terrain::ElevatedPlatform | Terrain::Ramp => [34, 38, 46],
        Terrain::Wall => [112, 120, 136],
        Terrain::RiftWall => [150, 70, 180],
        Terrain::Gap => [0, 0, 0],
        Terrain::Slick => [58, 96, 120],
        Terrain::Rubble => [74, 64, 52],
        Terrain::EnergyWell => [40, 120, 76],
        Terrain::Hazard => [136, 62, 34],
    };
    color.map(|channel| channel.saturating_add((ground.elevation_meters * 10.0).min(60.0) as u8))
}
