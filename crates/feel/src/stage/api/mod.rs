//! What a script is given: `ctx`, and events. `arenas/looks/behaviors/tickpit.d.ts` describes both.

mod animator;
mod call;
mod entities;
mod outputs;

use std::{cell::RefCell, collections::BTreeSet, rc::Rc};

use call::{Member, Reply, Thrown, object_of};
use rquickjs::{Ctx, Object, Result, Value};
use serde_json::json;
use tickpit_protocol::seconds;

use super::{
    Scene,
    entity::{EntityKey, Label},
    events::Event,
};
use crate::{BehaviorLog, script::Budget};

const MAX_LISTENED_EVENTS: usize = 64;

/// What one entity's script acts on.
pub(super) struct Host {
    scene: Rc<RefCell<Scene>>,
    key: EntityKey,
    pub label: Label,
    pub budget: Rc<Budget>,
    /// The events that it also wants of other entities.
    listened: RefCell<BTreeSet<String>>,
}

impl Host {
    pub fn new(scene: Rc<RefCell<Scene>>, key: EntityKey, label: Label) -> Self {
        Self { scene, key, label, budget: Budget::for_loading(), listened: RefCell::default() }
    }

    pub fn hears(&self, event: &Event) -> bool {
        event.entity.is_none_or(|key| key == self.key)
            || self.listened.borrow().contains(&*event.name)
    }

    pub fn log(&self, text: String) {
        let scene = &mut *self.scene.borrow_mut();
        let log = BehaviorLog { entity: self.label.id.to_string(), frame: scene.now.tick, text };
        scene.logs.push((self.label.clone(), log));
    }
}

const CTX: &[Member] = &[
    Member::Getter("frame", |call| Ok((call.scene().now.tick as f64).into())),
    Member::Getter("time", |call| Ok(seconds(call.scene().now.tick).into())),
    Member::Getter("dt", |call| Ok(call.scene().elapsed.into())),
    Member::Getter("player", |call| Ok(call.scene().player().map(|it| it.key).into())),
    Member::Method("find", |call| {
        let id = call.name(0)?;
        Ok(call.scene().entities.all().find(|it| *it.label.id == id).map(|it| it.key).into())
    }),
    Member::Method("entities", |call| {
        let (tag, scene) = (call.optional(0, call::Call::name)?, call.scene());
        let tagged = scene.entities.all().filter(|entity| {
            tag.as_deref().is_none_or(|tag| entity.label.tags.iter().any(|own| &**own == tag))
        });
        Ok(Reply::Entities(tagged.map(|entity| entity.key).collect()))
    }),
    Member::Method("floorAt", |call| {
        let point = call.point(0)?;
        Ok(call.scene().columns.top_at(point).into())
    }),
    Member::Method("listen", |call| {
        let (name, mut listened) = (call.name(0)?, call.host.listened.borrow_mut());
        if listened.len() == MAX_LISTENED_EVENTS && !listened.contains(&name) {
            return Err(Thrown::range(format!("listen to at most {MAX_LISTENED_EVENTS} events")));
        }
        listened.insert(name);
        Ok(Reply::Nothing)
    }),
];

/// `props` is JSON.
pub(super) fn ctx<'js>(js: &Ctx<'js>, host: &Rc<Host>, props: &str) -> Result<Value<'js>> {
    entities::prepare(js, host)?;
    let ctx = object_of(js, host, CTX)?;
    ctx.set("state", Object::new(js.clone())?)?;
    ctx.set("props", js.json_parse(props)?)?;
    ctx.set("entity", entities::handle(js, host, host.key)?)?;
    if host.scene.borrow().entities.get(host.key).is_some_and(|it| it.rigging.is_some()) {
        ctx.set("animator", object_of(js, host, animator::ANIMATOR)?)?;
    }
    for (name, members) in outputs::ALL {
        ctx.set(name, object_of(js, host, members)?)?;
    }
    Ok(ctx.into_value())
}

pub(super) fn event<'js>(js: &Ctx<'js>, host: &Rc<Host>, event: &Event) -> Result<Value<'js>> {
    let known = |key| Some((key, host.scene.borrow().known(key)?.label.id.clone()));
    let (entity, id) = event.entity.and_then(known).unzip();
    let data = event.ending.as_ref().map(|ending| {
        Reply::Json(json!({"entity": id, "name": ending.name, "interrupted": ending.interrupted}))
    });
    let object = Object::new(js.clone())?;
    let fields = [
        ("name", Reply::Text(event.name.to_string())),
        ("entity", entity.into()),
        ("position", event.place.into()),
        ("force", event.force.into()),
        ("data", data.into()),
    ];
    for (name, value) in fields {
        object.set(name, value.into_js(js, host)?)?;
    }
    Ok(object.into_value())
}
