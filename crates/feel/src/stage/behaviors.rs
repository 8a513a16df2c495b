//! The scripts that run on a stage: one for each entity that has a behaviour.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    hash::{Hash, Hasher},
    rc::Rc,
    sync::Arc,
};

use glam::DVec3;
use xxhash_rust::xxh3::Xxh3;

use super::{
    Scene,
    api::{self, Host},
    entity::{Entity, EntityKey, Label},
    overrides::Setting,
};
use crate::{
    BehaviorError, Look,
    script::{Hook, Script, ScriptError},
};

/// Whoever makes an arena may put thousands of corpses in it, and each script takes memory.
const MAX_SCRIPTED_OBJECTS: usize = 64;

pub(super) struct Behaviors {
    look: Arc<Look>,
    /// If not, a tick has nothing to do here.
    has_any: bool,
    scene: Rc<RefCell<Scene>>,
    running: BTreeMap<EntityKey, Running>,
    /// A unit keeps its key when it comes back, so its script stays stopped.
    stopped: BTreeSet<EntityKey>,
}

struct Running {
    script: Script,
    host: Rc<Host>,
}

impl Behaviors {
    pub fn new(scene: &Rc<RefCell<Scene>>) -> Self {
        let look = Arc::clone(&scene.borrow().look);
        let (has_any, scene) = (look.has_behaviors(), Rc::clone(scene));
        Self { look, has_any, scene, running: BTreeMap::new(), stopped: BTreeSet::new() }
    }

    /// Starts the scripts of new entities, and then calls every `update`.
    pub fn update(&mut self) {
        if !self.has_any {
            return;
        }
        let departed: Vec<_> = self.scene.borrow().departed.iter().map(|it| it.key).collect();
        for key in departed.into_iter().filter(|key| self.running.remove(key).is_some()) {
            self.scene.borrow_mut().release_outputs(key);
        }
        let is_new = |entity: &&Entity| {
            behavior_of(&self.look, entity).is_some()
                && !self.running.contains_key(&entity.key)
                && !self.stopped.contains(&entity.key)
        };
        let scene = self.scene.borrow();
        let new = scene.entities.all().filter(is_new).map(|it| (it.key, it.label.clone()));
        let (new, elapsed): (Vec<_>, _) = (new.collect(), scene.elapsed);
        drop(scene);
        for (key, label) in new {
            if let Err(error) = self.start(key, &label) {
                self.stop(key, &label, error);
            }
        }
        self.for_each(|running| {
            running.script.begin_tick();
            if elapsed > 0.0 { running.script.call(Hook::Update, None) } else { Ok(()) }
        });
    }

    /// Calls `onEvent` for the tick's events, now that the animators have run.
    pub fn deliver_events(&mut self) {
        let events = std::mem::take(&mut self.scene.borrow_mut().events);
        if events.is_empty() {
            return;
        }
        self.for_each(|Running { script, host }| {
            events.iter().filter(|event| host.hears(event)).try_for_each(|event| {
                script.call(Hook::OnEvent, Some(&|js| api::event(js, host, event)))
            })
        });
    }

    fn start(&mut self, key: EntityKey, label: &Label) -> Result<(), ScriptError> {
        let scene = self.scene.borrow();
        let found = scene.entities.get(key).and_then(|entity| behavior_of(&self.look, entity));
        let Some((file, prop)) = found else { return Ok(()) };
        let objects = self.running.range(EntityKey::Object(0)..=EntityKey::Object(usize::MAX));
        if matches!(key, EntityKey::Object(_)) && objects.count() >= MAX_SCRIPTED_OBJECTS {
            let why = format!("only {MAX_SCRIPTED_OBJECTS} of an arena's own corpses get a script");
            return Err(ScriptError::of_limit(file, &why));
        }
        let mut seed = Xxh3::new();
        (&scene.session_id, &label.id, scene.now.tick).hash(&mut seed);
        drop(scene);

        let host = Rc::new(Host::new(Rc::clone(&self.scene), key, label.clone()));
        let logger = Rc::clone(&host);
        let log = Box::new(move |text| logger.log(text));
        let budget = Rc::clone(&host.budget);
        let mut script = Script::load(&self.look.scripts, file, seed.finish(), budget, log)?;
        script.give_ctx(&|js| api::ctx(js, &host, &self.look.file.script_props(prop)))?;
        script.call(Hook::Init, None)?;
        self.running.insert(key, Running { script, host });
        Ok(())
    }

    fn for_each(&mut self, run: impl Fn(&Running) -> Result<(), ScriptError>) {
        let failed = self.running.iter().filter_map(|(&key, it)| Some((key, run(it).err()?)));
        for (key, error) in failed.collect::<Vec<_>>() {
            if let Some(Running { host, .. }) = self.running.remove(&key) {
                self.stop(key, &host.label, error);
            }
        }
    }

    fn stop(&mut self, key: EntityKey, label: &Label, error: ScriptError) {
        self.stopped.insert(key);
        let scene = &mut *self.scene.borrow_mut();
        let ScriptError { file, line, name, message } = error;
        let (entity, frame) = (label.id.to_string(), scene.now.tick);
        let error = BehaviorError { entity, file, line, frame, name, message };
        scene.behavior_errors.push((label.clone(), error));
        scene.release_outputs(key);
        scene.entities.get_mut(key).into_iter().for_each(Entity::release_model);
    }
}

/// An entity's script, and its index if it is a prop.
fn behavior_of<'a>(look: &'a Look, entity: &Entity) -> Option<(&'a str, Option<usize>)> {
    let prop = if let EntityKey::Prop(index) = entity.key { Some(index) } else { None };
    let file = look.file.behavior(prop).filter(|_| prop.is_some() || entity.rigging.is_some())?;
    Some((file, prop))
}

impl Scene {
    /// Ends the loops and the camera settings of a script that no longer runs.
    fn release_outputs(&mut self, key: EntityKey) {
        self.mixer.stop_loops_of_script(key);
        if self.camera.director == Some(key) {
            self.camera.reset();
        }
    }
}

impl Entity {
    /// Without this, a script that failed in a hit-stop would leave its rig frozen, with its feet
    /// tied to the floor behind it.
    fn release_model(&mut self) {
        self.offset = DVec3::ZERO;
        if let Some(rigging) = &mut self.rigging {
            rigging.is_gaze_scripted = false;
            rigging.animator.release_chains();
            _ = rigging.overrides.write(&mut rigging.animator, &Setting::Speed, 1.0);
        }
    }
}
