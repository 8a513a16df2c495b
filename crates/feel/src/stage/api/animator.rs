//! `ctx.animator`

use tickpit_animator::{AnimatorError, Located, PlayOptions};

use super::call::{Answer, Call, Member, Reply, Thrown, shape};
use crate::stage::{entity::AnimatedModel, overrides::Setting};

pub(super) const ANIMATOR: &[Member] = &[
    Member::Method("set", |call| {
        let state = call.name(0)?;
        on_model(call, |model| model.animator.set(&state))
    }),
    Member::Getter("state", |call| on_model(call, |model| Ok(Reply::from(model.animator.state())))),
    Member::Method("param", |call| write(call, &Setting::Param(call.name(0)?), call.number(1)?)),
    Member::Method("rootDelta", |call| on_model(call, |model| Ok(model.animator.root_delta()))),
    Member::Method("ik", |call| {
        let (chain, target) = (call.name(0)?, call.optional(1, Call::point)?);
        let (target, weight) =
            (target.as_ref().map(|it| it as &dyn Located), call.optional(2, Call::number)?);
        on_model(call, |model| model.animator.ik(&chain, target, weight))
    }),
    Member::Method("lookAt", |call| {
        let target = call.optional(0, Call::point)?;
        on_model(call, |model| {
            let aimed = model.animator.look_at(target.as_ref().map(|it| it as &dyn Located));
            aimed.map(|()| model.is_gaze_scripted = true)
        })
    }),
    Member::Method("play", |call| {
        let (name, options) = (call.name(0)?, call.read(shape!(PlayOptions), call.options(1)?)?);
        on_model(call, |model| model.animator.play(&name, &options))
    }),
    Member::Field(
        "speed",
        |call| on_model(call, |model| Ok(model.animator.speed())),
        |call| write(call, &Setting::Speed, call.arg(0).as_number().unwrap_or(f64::NAN)),
    ),
];

fn on_model<T: Into<Reply>>(
    call: &Call<'_>,
    act: impl FnOnce(&mut AnimatedModel) -> Result<T, AnimatorError>,
) -> Answer {
    let scene = &mut *call.scene_mut();
    let model = scene.entities.get_mut(call.host.key).and_then(|it| it.rigging.as_mut());
    Ok(act(model.ok_or_else(|| Thrown::wrong_type("the entity has no rig"))?)?.into())
}

fn write(call: &Call<'_>, setting: &Setting, value: f64) -> Answer {
    on_model(call, |model| model.overrides.write(&mut model.animator, setting, value))
}
