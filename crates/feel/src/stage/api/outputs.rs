//! `ctx.audio`, `ctx.camera`, `ctx.particles` and `ctx.input`. They take the keys that cues take.

use glam::DVec3;
use serde::Deserialize;
use serde_json::json;
use tickpit_animator::normalize_path;
use tickpit_text::unknown;
use utoipa::ToSchema;

use super::{
    call::{Answer, Call, Member, Reply, Thrown, shape},
    entities,
};
use crate::{
    camera::CameraCall,
    look::file::{BurstCall, BusCall, RumbleCall, ShakeCall, SoundCall},
    mixer::Origin,
    particles::Burst,
    stage::entity::Entity,
};

pub(super) const ALL: [(&str, &[Member]); 4] =
    [("audio", AUDIO), ("camera", CAMERA), ("particles", PARTICLES), ("input", INPUT)];

#[derive(Deserialize, ToSchema)]
struct PlacedSound {
    #[serde(flatten)]
    sound: SoundCall,
    #[schema(min_items = 3, max_items = 3)]
    at: Option<Vec<f64>>,
}

#[derive(Deserialize, ToSchema)]
struct PlacedBurst {
    #[serde(flatten)]
    burst: BurstCall,
    #[schema(min_items = 3, max_items = 3)]
    at: Option<Vec<f64>>,
}

const AUDIO: &[Member] = &[
    Member::Method("play", play),
    Member::Method("stop", |call| {
        let voice = call.optional(0, Call::number)?;
        voice.into_iter().for_each(|voice| call.scene_mut().mixer.stop(voice as u64));
        Ok(Reply::Nothing)
    }),
    Member::Method("bus", |call| {
        let name = call.name(0)?;
        bus_named(call, &name).map(|_| Reply::Named(BUS, name))
    }),
];

const BUS: &[Member] = &[
    Member::Field(
        "volume",
        |call| this_bus(call).map(|(bus, _)| call.scene().mixer.bus(bus).0.into()),
        fade,
    ),
    Member::Field(
        "muted",
        |call| this_bus(call).map(|(bus, _)| call.scene().mixer.bus(bus).1.into()),
        |call| {
            let ((bus, _), is_muted) = (this_bus(call)?, call.flag(0)?);
            call.scene_mut().mixer.mute(bus, is_muted);
            Ok(Reply::Nothing)
        },
    ),
    Member::Method("fade", fade),
];

const CAMERA: &[Member] = &[
    Member::Method("set", |call| {
        let settings: CameraCall = call.read(shape!(CameraCall), with_name(call, "kind")?)?;
        settings.points().try_for_each(|point| call.place(point).map(drop))?;
        let camera = &mut call.scene_mut().camera;
        camera.set(settings).map_err(Thrown::wrong_type)?;
        camera.director = Some(call.host.key);
        Ok(Reply::Nothing)
    }),
    Member::Method("follow", |call| {
        let (key, scene) = (call.optional(0, Call::entity)?, &mut *call.scene_mut());
        key.map(|key| scene.known(key).ok_or_else(entities::gone)).transpose()?;
        let player = scene.player().map(|player| player.key);
        scene.camera.followed = key.filter(|&key| Some(key) != player);
        scene.camera.director = Some(call.host.key);
        Ok(Reply::Nothing)
    }),
    Member::Method("reset", |call| {
        call.scene_mut().camera.reset();
        Ok(Reply::Nothing)
    }),
    Member::Method("shake", |call| {
        let shake = call.read(shape!(ShakeCall), call.options(0)?)?;
        call.scene_mut().camera.shake(&shake, 1.0);
        Ok(Reply::Nothing)
    }),
    Member::Getter("arm", |call| Ok(Reply::Json(json!(call.scene().camera.arm())))),
];

const PARTICLES: &[Member] = &[Member::Method("emit", emit)];

const INPUT: &[Member] = &[Member::Method("rumble", |call| {
    let rumble = call.read(shape!(RumbleCall), call.options(0)?)?;
    let scene = &mut *call.scene_mut();
    scene.haptics.rumble(scene.now.tick, Some(call.host.key), &rumble, 1.0);
    Ok(Reply::Nothing)
})];

/// The options in the second argument, with the name in the first under `key`.
fn with_name(call: &Call<'_>, key: &str) -> Answer<serde_json::Value> {
    let (name, mut options) = (call.name(0)?, call.options(1)?);
    options[key] = name.into();
    Ok(options)
}

fn place(call: &Call<'_>, at: Option<Vec<f64>>) -> Answer<Option<DVec3>> {
    at.map(|at| call.place(DVec3::from_slice(&at))).transpose()
}

fn bus_named(call: &Call<'_>, name: &str) -> Answer<usize> {
    let scene = call.scene();
    let names = scene.look.buses.iter().map(|bus| bus.name.as_str());
    scene.mixer.bus_named(name).ok_or_else(|| Thrown::range(unknown("bus", name, names)))
}

fn this_bus(call: &Call<'_>) -> Answer<(usize, String)> {
    let bus = call.this.as_object().ok_or_else(|| Thrown::wrong_type("call this on a bus"))?;
    let name: String = bus.get("name")?;
    Ok((bus_named(call, &name)?, name))
}

fn fade(call: &Call<'_>) -> Answer {
    let ((_, name), volume) = (this_bus(call)?, call.number(0)?);
    let seconds = call.optional(1, Call::number)?;
    let ramp = json!({"name": name, "volume": volume, "seconds": seconds});
    let ramp = call.read(shape!(BusCall), ramp)?;
    call.scene_mut().mixer.set_bus(&ramp);
    Ok(Reply::Nothing)
}

fn play(call: &Call<'_>) -> Answer {
    let options = with_name(call, "asset")?;
    let PlacedSound { mut sound, at } = call.read(shape!(PlacedSound), options)?;
    sound.asset = normalize_path(&sound.asset);
    sound.bus.as_deref().map(|name| bus_named(call, name)).transpose()?;
    let (at, key, scene) = (place(call, at)?, call.host.key, &mut *call.scene_mut());
    let origin = Origin {
        place: at.or(scene.known(key).map(Entity::middle)),
        entity: at.is_none().then_some(key),
        script: Some(key),
    };
    Ok(scene.mixer.play(&sound, origin, 1.0).map(|voice| voice as f64).into())
}

fn emit(call: &Call<'_>) -> Answer {
    let PlacedBurst { burst, at } = call.read(shape!(PlacedBurst), with_name(call, "preset")?)?;
    let (at, key, scene) = (place(call, at)?, call.host.key, &mut *call.scene_mut());
    let presets = &scene.look.file.particles;
    let preset = presets.get(&burst.preset).ok_or_else(|| {
        Thrown::range(unknown("particle preset", &burst.preset, presets.keys().map(String::as_str)))
    })?;
    let position = at.or(scene.known(key).map(Entity::middle)).ok_or_else(entities::gone)?;
    let (frame, count) = (scene.now.tick, burst.count.min(preset.pool));
    scene.bursts.add(Burst { frame, entity: Some(key), preset: burst.preset, count, position });
    Ok(f64::from(count).into())
}
