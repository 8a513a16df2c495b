//! Entity handles. A handle holds only its entity's key, and reads the rest from the scene.

use std::rc::Rc;

use glam::{DVec3, Vec3Swizzles};
use rquickjs::{Ctx, Object, Value, object::Property};
use serde_json::json;
use tickpit_animator::{Animator, Pose};
use tickpit_geometry::heading;
use tickpit_text::{quote, unknown};

use super::{
    Host,
    call::{Answer, Call, Member, Reply, Thrown, object_of, shape},
};
use crate::{
    look::file::Condition,
    stage::entity::{Entity, EntityKey, Kind},
};

/// The property of a handle that has its key.
const KEY: &str = "#key";

const MAX_OFFSET_METERS: f64 = 10.0;

/// The prototype of handles, and the handles by key. An entity has one handle, so `===` works.
type Handles<'js> = Vec<Object<'js>>;

const HANDLE: &[Member] = &[
    Member::Getter("exists", |call| {
        let key = this(call)?;
        Ok(call.scene().entities.get(key).is_some().into())
    }),
    Member::Getter("name", |call| read(call, |it| Reply::from(&*it.label.name))),
    Member::Getter("kind", |call| read(call, |it| it.kind.name())),
    Member::Getter("team", |call| read(call, |it| Reply::from(it.team.as_deref()))),
    Member::Getter("tags", |call| read(call, |it| Reply::Json(json!(it.label.tags)))),
    Member::Getter("velocity", |call| read(call, |it| it.controller.velocity)),
    Member::Getter("grounded", |call| read(call, |it| it.controller.is_grounded)),
    Member::Getter("aim", |call| read(call, Entity::aim)),
    Member::Method("is", |call| {
        let condition = call.read(shape!(Condition), call.name(0)?.into())?;
        read(call, |it| it.conditions.has(condition))
    }),
    Member::Method("joint", |call| joint(call, Animator::pose)),
    Member::Method("jointBeforeIk", |call| joint(call, Animator::pose_before_ik)),
    Member::Field(
        "position",
        |call| read(call, |it| it.placement.position),
        |call| {
            let position = call.place(call.point(0)?)?;
            change_prop(call, |it| it.placement.position = position)
        },
    ),
    Member::Field(
        "forward",
        |call| read(call, |it| it.placement.rotation * DVec3::Z),
        |call| {
            let level = call.point(0)?.xz().try_normalize();
            let level = level.ok_or_else(|| Thrown::range("`forward` needs an x or a z"))?;
            change_prop(call, |it| it.turn_to(heading(level)))
        },
    ),
    Member::Field(
        "solid",
        |call| read(call, |it| it.body().is_some()),
        |call| {
            let is_solid = call.flag(0)?;
            change_prop(call, |it| it.is_solid = is_solid)
        },
    ),
    Member::Field(
        "offset",
        |call| read(call, |it| it.offset),
        |call| {
            let offset = call.point(0)?;
            if offset.length() > MAX_OFFSET_METERS {
                return Err(Thrown::range(format!("an offset is at most {MAX_OFFSET_METERS} m")));
            }
            change(call, |it| it.offset = offset)
        },
    ),
];

fn number_of(key: EntityKey) -> f64 {
    let (index, kind) = match key {
        EntityKey::Unit(index) => (index as u64, 0),
        EntityKey::Object(index) => (index as u64, 1),
        EntityKey::Drone(serial) => (serial, 2),
        EntityKey::Prop(index) => (index as u64, 3),
    };
    (index * 4 + kind) as f64
}

fn key_numbered(number: u64) -> EntityKey {
    let index = number / 4;
    match number % 4 {
        0 => EntityKey::Unit(index as usize),
        1 => EntityKey::Object(index as usize),
        2 => EntityKey::Drone(index),
        _ => EntityKey::Prop(index as usize),
    }
}

pub(super) fn prepare<'js>(js: &Ctx<'js>, host: &Rc<Host>) -> rquickjs::Result<()> {
    let handles: Handles<'js> =
        vec![object_of(js, host, HANDLE)?, Object::new_proto(js.clone(), None)?];
    js.store_userdata(handles).map(drop).map_err(|_| rquickjs::Error::Unknown)
}

pub(super) fn handle<'js>(
    js: &Ctx<'js>,
    host: &Host,
    key: EntityKey,
) -> rquickjs::Result<Value<'js>> {
    let stored = js.userdata::<Handles<'js>>().and_then(|it| it.first_chunk().cloned());
    let [prototype, handles] = stored.ok_or(rquickjs::Error::Unknown)?;
    let number = number_of(key);
    if let Some(handle) = handles.get::<_, Option<Object<'js>>>(number)? {
        return Ok(handle.into_value());
    }
    // Each drone has a new key, so the handles of lost drones would fill the script's memory.
    if matches!(key, EntityKey::Drone(_)) {
        for old in handles.keys::<String>().collect::<rquickjs::Result<Vec<_>>>()? {
            let key = key_numbered(old.parse().unwrap_or_default());
            if matches!(key, EntityKey::Drone(_)) && host.scene.borrow().known(key).is_none() {
                handles.remove(old)?;
            }
        }
    }
    let id = host.scene.borrow().known(key).map(|entity| entity.label.id.to_string());
    let handle = Object::new_proto(js.clone(), Some(&prototype))?;
    handle.prop(KEY, number)?;
    handle.prop("id", Property::from(id).enumerable())?;
    handles.set(number, handle.clone())?;
    Ok(handle.into_value())
}

/// The key of a value that is a handle.
pub(super) fn key_of(value: &Value<'_>) -> rquickjs::Result<Option<EntityKey>> {
    let Some(object) = value.as_object() else { return Ok(None) };
    Ok(object.get::<_, Value<'_>>(KEY)?.as_number().map(|number| key_numbered(number as u64)))
}

/// The position of a value that is a handle.
pub(super) fn position_of(call: &Call<'_>, value: &Value<'_>) -> Answer<Option<DVec3>> {
    let position = |key| Ok(call.scene().known(key).ok_or_else(gone)?.placement.position);
    key_of(value)?.map(position).transpose()
}

pub(super) fn gone() -> Thrown {
    Thrown::Error("EntityError", "this entity is gone; check its `exists` first".into())
}

fn this(call: &Call<'_>) -> Answer<EntityKey> {
    key_of(&call.this)?.ok_or_else(|| Thrown::wrong_type("call this on an entity"))
}

fn read<T: Into<Reply>>(call: &Call<'_>, of: impl FnOnce(&Entity) -> T) -> Answer {
    let key = this(call)?;
    Ok(of(call.scene().known(key).ok_or_else(gone)?).into())
}

fn change(call: &Call<'_>, act: impl FnOnce(&mut Entity)) -> Answer {
    if this(call)? != call.host.key {
        return Err(Thrown::wrong_type("a script can change only `ctx.entity`"));
    }
    act(call.scene_mut().entities.get_mut(call.host.key).ok_or_else(gone)?);
    Ok(Reply::Nothing)
}

fn change_prop(call: &Call<'_>, act: impl FnOnce(&mut Entity)) -> Answer {
    let key = this(call)?;
    if call.scene().known(key).is_some_and(|entity| entity.kind != Kind::Prop) {
        let why = "the match owns all but props; to move only the model, set `offset`";
        return Err(Thrown::wrong_type(why));
    }
    change(call, act)
}

fn joint(call: &Call<'_>, pose_of: fn(&Animator) -> &Pose) -> Answer {
    let (key, name) = (this(call)?, call.name(0)?);
    let scene = call.scene();
    let entity = scene.known(key).ok_or_else(gone)?;
    let no_rig = || Thrown::wrong_type(format!("{} has no rig", quote(&entity.label.id)));
    let animator = entity.animator().ok_or_else(no_rig)?;
    let point = animator.joint(pose_of(animator), &name).ok_or_else(|| {
        Thrown::range(unknown("joint", &name, animator.graph().rig().joint_names()))
    })?;
    Ok(entity.model_placement().to_world(point).into())
}
