//! One call from a script: reading its arguments, and turning its answer into JavaScript.

use std::{
    cell::{Ref, RefMut},
    rc::Rc,
};

use glam::DVec3;
use rquickjs::{
    Array, Ctx, Exception, Function, IntoJs, Object, Value,
    function::{Rest, This},
    object::Accessor,
};
use serde::de::DeserializeOwned;
use serde_json::json;
use tickpit_animator::AnimatorError;
use tickpit_protocol::input::{Shape, Strictness};

use super::{Host, entities};
use crate::{
    solids::FURTHEST_METERS,
    stage::{EntityKey, Scene},
};

const MAX_NAME_BYTES: usize = 256;
const MAX_OPTIONS_BYTES: usize = 4096;

pub(super) type Answer<T = Reply> = Result<T, Thrown>;
type Native = fn(&Call<'_>) -> Answer;

/// A named part of an object that a script is given.
pub(super) enum Member {
    Method(&'static str, Native),
    Getter(&'static str, Native),
    /// A getter and a setter.
    Field(&'static str, Native, Native),
}

/// Reading an argument can run the script's own getters, and they may call back. So a native
/// function reads all of its arguments before it borrows the scene.
pub(super) struct Call<'js> {
    js: Ctx<'js>,
    pub this: Value<'js>,
    args: Vec<Value<'js>>,
    pub host: Rc<Host>,
    member: &'static str,
}

pub(super) enum Reply {
    Nothing,
    Null,
    Flag(bool),
    Number(f64),
    Text(String),
    Point(DVec3),
    Entity(EntityKey),
    Entities(Vec<EntityKey>),
    Json(serde_json::Value),
    /// An object with these members, and this `name`.
    Named(&'static [Member], String),
}

pub(super) enum Thrown {
    /// What the script's own code has thrown, or the engine.
    Js(rquickjs::Error),
    /// An error's `name` and `message`.
    Error(&'static str, String),
}

macro_rules! replies {
    ($($kind:ident($from:ty)),+) => {$(
        impl From<$from> for Reply {
            fn from(value: $from) -> Self {
                Self::$kind(value.into())
            }
        }
    )+};
}

replies!(Flag(bool), Number(f64), Text(&str), Point(DVec3), Entity(EntityKey));

impl<T: Into<Self>> From<Option<T>> for Reply {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl From<()> for Reply {
    fn from((): ()) -> Self {
        Self::Nothing
    }
}

impl Reply {
    pub fn into_js<'js>(self, js: &Ctx<'js>, host: &Rc<Host>) -> rquickjs::Result<Value<'js>> {
        match self {
            Self::Nothing => Ok(Value::new_undefined(js.clone())),
            Self::Null => Ok(Value::new_null(js.clone())),
            Self::Flag(flag) => flag.into_js(js),
            Self::Number(number) => number.into_js(js),
            Self::Text(text) => text.into_js(js),
            Self::Point(point) => point.to_array().as_slice().into_js(js),
            Self::Entity(key) => entities::handle(js, host, key),
            Self::Entities(keys) => {
                let handles = keys.into_iter().map(|key| entities::handle(js, host, key));
                handles.collect::<rquickjs::Result<Vec<_>>>()?.into_js(js)
            }
            Self::Json(value) => js.json_parse(value.to_string()),
            Self::Named(members, name) => {
                let object = object_of(js, host, members)?;
                object.prop("name", name)?;
                Ok(object.into_value())
            }
        }
    }
}

impl From<rquickjs::Error> for Thrown {
    fn from(error: rquickjs::Error) -> Self {
        Self::Js(error)
    }
}

impl From<AnimatorError> for Thrown {
    fn from(error: AnimatorError) -> Self {
        Self::Error(error.name(), error.to_string())
    }
}

impl Thrown {
    pub fn range(message: impl Into<String>) -> Self {
        Self::Error("RangeError", message.into())
    }

    pub fn wrong_type(message: impl Into<String>) -> Self {
        Self::Error("TypeError", message.into())
    }

    fn throw(self, js: &Ctx<'_>) -> rquickjs::Result<std::convert::Infallible> {
        let (name, message) = match self {
            Self::Js(error) => return Err(error),
            Self::Error(name, message) => (name, message),
        };
        // The engine makes errors of its own classes only by throwing them, and cuts their messages.
        _ = match name {
            "RangeError" => Exception::throw_range(js, ""),
            "TypeError" => Exception::throw_type(js, ""),
            _ => Exception::throw_message(js, ""),
        };
        let error = js.catch();
        if let Some(error) = error.as_object() {
            error.set("name", name)?;
            error.set("message", message)?;
        }
        Err(js.throw(error))
    }
}

fn function<'js>(
    host: &Rc<Host>,
    member: &'static str,
    native: Native,
) -> impl Fn(Ctx<'js>, This<Value<'js>>, Rest<Value<'js>>) -> rquickjs::Result<Value<'js>> + 'js {
    let host = Rc::clone(host);
    move |js, This(this), Rest(args)| {
        host.budget.charge_call(&js)?;
        let call = Call { js, this, args, host: Rc::clone(&host), member };
        match native(&call) {
            Ok(reply) => reply.into_js(&call.js, &host),
            Err(thrown) => thrown.throw(&call.js).map(|never| match never {}),
        }
    }
}

pub(super) fn object_of<'js>(
    js: &Ctx<'js>,
    host: &Rc<Host>,
    members: &[Member],
) -> rquickjs::Result<Object<'js>> {
    let object = Object::new(js.clone())?;
    for member in members {
        match *member {
            Member::Method(name, native) => {
                object.set(name, Function::new(js.clone(), function(host, name, native))?)?;
            }
            Member::Getter(name, get) => {
                object.prop(name, Accessor::new_get(function(host, name, get)))?;
            }
            Member::Field(name, get, set) => {
                let [get, set] = [get, set].map(|native| function(host, name, native));
                object.prop(name, Accessor::new(get, set))?;
            }
        }
    }
    Ok(object)
}

impl<'js> Call<'js> {
    pub fn scene(&self) -> Ref<'_, Scene> {
        self.host.scene.borrow()
    }

    pub fn scene_mut(&self) -> RefMut<'_, Scene> {
        self.host.scene.borrow_mut()
    }

    pub fn arg(&self, index: usize) -> Value<'js> {
        self.args.get(index).cloned().unwrap_or_else(|| Value::new_undefined(self.js.clone()))
    }

    fn wanted(&self, index: usize, what: &str) -> Thrown {
        let (member, given) = (self.member, self.arg(index).type_name());
        let place = if index == 0 { String::new() } else { format!(" as argument {}", index + 1) };
        Thrown::wrong_type(format!("`{member}` takes {what}{place}, and was given {given}"))
    }

    /// Reads an argument that may be left out, or be `null`.
    pub fn optional<T>(
        &self,
        index: usize,
        read: fn(&Self, usize) -> Answer<T>,
    ) -> Answer<Option<T>> {
        let value = self.arg(index);
        (!value.is_undefined() && !value.is_null()).then(|| read(self, index)).transpose()
    }

    pub fn number(&self, index: usize) -> Answer<f64> {
        self.arg(index).as_number().ok_or_else(|| self.wanted(index, "a number"))
    }

    pub fn flag(&self, index: usize) -> Answer<bool> {
        self.arg(index).as_bool().ok_or_else(|| self.wanted(index, "true or false"))
    }

    pub fn name(&self, index: usize) -> Answer<String> {
        let name = self.arg(index).into_string().ok_or_else(|| self.wanted(index, "a name"))?;
        let too_long = || Thrown::range(format!("a name has at most {MAX_NAME_BYTES} bytes"));
        Some(name.to_string()?).filter(|it| it.len() <= MAX_NAME_BYTES).ok_or_else(too_long)
    }

    pub fn entity(&self, index: usize) -> Answer<EntityKey> {
        entities::key_of(&self.arg(index))?.ok_or_else(|| self.wanted(index, "an entity"))
    }

    /// A point, or an entity's position.
    pub fn point(&self, index: usize) -> Answer<DVec3> {
        let value = self.arg(index);
        let point = match value.as_array() {
            Some(array) => point_of(array)?,
            None => entities::position_of(self, &value)?,
        };
        let point = point.ok_or_else(|| self.wanted(index, "[x, y, z] or an entity"))?;
        let why = || format!("`{}` was given {point}; give finite numbers", self.member);
        point.is_finite().then_some(point).ok_or_else(|| Thrown::range(why()))
    }

    /// A point that something is put at.
    pub fn place(&self, point: DVec3) -> Answer<DVec3> {
        let why = || format!("{point} is far from any map; keep within {FURTHEST_METERS} m");
        let is_near = point.abs().max_element() <= FURTHEST_METERS;
        is_near.then_some(point).ok_or_else(|| Thrown::range(why()))
    }

    /// An object of options, which may be left out. An entity in it stands for its position.
    pub fn options(&self, index: usize) -> Answer<serde_json::Value> {
        let value = self.arg(index);
        if value.is_undefined() {
            return Ok(json!({}));
        }
        let replace: Native = |call| {
            let value = call.arg(1);
            Ok(entities::position_of(call, &value)?.map_or(Reply::Nothing, Reply::Point))
        };
        let position = function(&self.host, self.member, replace);
        let replacer = move |js: Ctx<'js>, key: Value<'js>, value: Value<'js>| {
            // JSON would turn such a number into `null`, which means the default.
            if let Some(number) = value.as_number().filter(|it| !it.is_finite()) {
                return number.to_string().into_js(&js);
            }
            let found = position(js, This(key.clone()), Rest(vec![key, value.clone()]))?;
            Ok(if found.is_undefined() { value } else { found })
        };
        let replacer = Function::new(self.js.clone(), replacer)?;
        let text = self.js.json_stringify_replacer(value, replacer)?;
        let text = text.map(|text| text.to_string()).transpose()?.unwrap_or_default();
        if text.len() > MAX_OPTIONS_BYTES {
            return Err(Thrown::range(format!("options have at most {MAX_OPTIONS_BYTES} bytes")));
        }
        let options = serde_json::from_str(&text).ok().filter(serde_json::Value::is_object);
        options.ok_or_else(|| self.wanted(index, "an object of options"))
    }

    /// Checks options as the same keys of a look's file are checked.
    pub fn read<T: DeserializeOwned>(
        &self,
        shape: &Shape,
        mut options: serde_json::Value,
    ) -> Answer<T> {
        let refuse = |why: String| Thrown::wrong_type(format!("in `{}`, {why}", self.member));
        match shape.conform(&mut options, Strictness::Exact).first() {
            Some(mistake) => Err(refuse(mistake.to_string())),
            None => T::deserialize(options).map_err(|cause| refuse(cause.to_string())),
        }
    }
}

fn point_of(array: &Array<'_>) -> rquickjs::Result<Option<DVec3>> {
    let axis = |index: u32| array.as_object().get::<_, Value<'_>>(index);
    let axes = [axis(0)?, axis(1)?, axis(2)?].map(|axis| axis.as_number());
    let [Some(x), Some(y), Some(z)] = axes else { return Ok(None) };
    Ok(axis(3)?.is_undefined().then_some(DVec3::new(x, y, z)))
}

/// The shape of a type of options, worked out once.
macro_rules! shape {
    ($options:ty) => {{
        use tickpit_protocol::input::Shape;
        static SHAPE: std::sync::LazyLock<Shape> = std::sync::LazyLock::new(Shape::of::<$options>);
        &*SHAPE
    }};
}
pub(super) use shape;
