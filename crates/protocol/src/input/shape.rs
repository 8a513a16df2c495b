//! A type's JSON Schema, boiled down to what the reader checks.

use std::{
    collections::BTreeMap,
    ops::RangeInclusive,
    sync::{Arc, OnceLock},
};

use serde_json::{Value, json};
use utoipa::ToSchema;

#[derive(Debug)]
pub enum Shape {
    Flag,
    Number {
        whole: bool,
        range: RangeInclusive<f64>,
    },
    Text {
        characters: RangeInclusive<usize>,
    },
    Choice(Vec<String>),
    List {
        item: Box<Shape>,
        items: RangeInclusive<usize>,
    },
    Record(Vec<Field>),
    /// An object whose keys are free.
    Table(Box<Shape>),
    /// Records told apart by their `type`.
    Tagged(Vec<(String, Shape)>),
    /// Shapes told apart by their JSON type.
    Either(Vec<Shape>),
    /// An object with just one of these keys.
    Keyed(Vec<Field>),
    /// A shape that holds itself, at the place where it does.
    Again(Arc<OnceLock<Shape>>),
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub shape: Shape,
    pub required: bool,
}

pub(super) const TAG: &str = "type";

impl Shape {
    /// # Panics
    ///
    /// If the type's schema uses something that the reader cannot check: a fault in that type,
    /// which any test that reads one finds.
    pub fn of<T: ToSchema>() -> Self {
        let mut named = Vec::new();
        T::schemas(&mut named);
        let named = named.into_iter().map(|(name, schema)| (name, json!(schema))).collect();
        Self::from_schema(&json!(T::schema()), &named, &[])
    }

    /// `within` has the named schemas that this one is part of, each with the cell for its shape.
    fn from_schema(
        schema: &Value,
        named: &BTreeMap<String, Value>,
        within: &[(&str, Arc<OnceLock<Self>>)],
    ) -> Self {
        let nested = |schema: &Value| Self::from_schema(schema, named, within);
        let count = |key: &str, or: usize| schema[key].as_u64().map_or(or, |count| count as usize);
        if let Some(reference) = schema["$ref"].as_str() {
            let name = reference.trim_start_matches("#/components/schemas/");
            if let Some((_, cell)) = within.iter().find(|(outer, _)| *outer == name) {
                return Self::Again(Arc::clone(cell));
            }
            let cell = Arc::new(OnceLock::new());
            let within = [within, &[(name, Arc::clone(&cell))]].concat();
            let shape = || Self::from_schema(&named[name], named, &within);
            let found = shape();
            if Arc::strong_count(&cell) > 2 {
                cell.get_or_init(shape);
            }
            return found;
        }
        if let Some(parts) = schema["allOf"].as_array() {
            return Self::Record(parts.iter().map(nested).flat_map(Self::into_fields).collect());
        }
        if let Some(options) = schema["oneOf"].as_array() {
            let real = options.iter().filter(|option| option["type"] != "null");
            return Self::one_of(real.map(nested).collect());
        }
        if let Some(names) = schema["enum"].as_array() {
            return Self::Choice(
                names.iter().filter_map(Value::as_str).map(String::from).collect(),
            );
        }
        // An optional field's type is a list: its own type, then "null".
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            Some("boolean") => Self::Flag,
            Some(kind @ ("number" | "integer")) => {
                let whole = kind == "integer";
                let widest = if whole { u64::MAX as f64 } else { f64::MAX };
                let bound = |key: &str, or: f64| schema[key].as_f64().unwrap_or(or);
                Self::Number { whole, range: bound("minimum", -widest)..=bound("maximum", widest) }
            }
            Some("string") => {
                Self::Text { characters: count("minLength", 0)..=count("maxLength", usize::MAX) }
            }
            Some("array") => Self::List {
                item: Box::new(nested(&schema["items"])),
                items: count("minItems", 0)..=count("maxItems", usize::MAX),
            },
            Some("object") if schema["additionalProperties"].is_object() => {
                Self::Table(Box::new(nested(&schema["additionalProperties"])))
            }
            Some("object") => {
                let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
                let properties = schema["properties"].as_object().into_iter().flatten();
                let fields = properties.map(|(name, schema)| Field {
                    name: name.clone(),
                    shape: nested(schema),
                    required: required.iter().any(|required| required == name),
                });
                Self::Record(fields.collect())
            }
            _ => panic!("the reader cannot check the schema {schema}"),
        }
    }

    fn one_of(mut options: Vec<Self>) -> Self {
        if options.len() == 1 {
            return options.remove(0);
        }
        let has_one_key =
            |option: &Self| matches!(option, Self::Record(fields) if fields.len() == 1);
        match options.iter().map(Self::tag).collect::<Option<Vec<_>>>() {
            Some(tags) => Self::Tagged(tags.into_iter().zip(options).collect()),
            None if options.iter().all(has_one_key) => {
                Self::Keyed(options.into_iter().flat_map(Self::into_fields).collect())
            }
            None => Self::Either(options),
        }
    }

    fn into_fields(self) -> Vec<Field> {
        if let Self::Record(fields) = self { fields } else { Vec::new() }
    }

    /// Follows a reference to the shape that it names.
    pub(super) fn resolved(&self) -> &Self {
        if let Self::Again(cell) = self { cell.get().unwrap_or(self) } else { self }
    }

    fn tag(&self) -> Option<String> {
        let Self::Record(fields) = self else { return None };
        match &fields.iter().find(|field| field.name == TAG)?.shape {
            Self::Choice(names) => names.first().cloned(),
            _ => None,
        }
    }

    /// Whether the value is of this shape's JSON type.
    pub(super) fn is_kind_of(&self, value: &Value) -> bool {
        match self {
            Self::Flag => value.is_boolean(),
            Self::Number { .. } => value.is_number(),
            Self::Text { .. } | Self::Choice(_) => value.is_string(),
            Self::List { .. } => value.is_array(),
            Self::Record(_) | Self::Table(_) | Self::Tagged(_) | Self::Keyed(_) => {
                value.is_object()
            }
            Self::Again(_) => self.resolved().is_kind_of(value),
            Self::Either(options) => options.iter().any(|option| option.is_kind_of(value)),
        }
    }

    /// What to write, in words.
    pub(super) fn describe(&self) -> String {
        match self {
            Self::Flag => "true or false".into(),
            Self::Number { whole, range } => {
                let kind = if *whole { "a whole number" } else { "a number" };
                match (range.start().abs() < 1e18, range.end().abs() < 1e18) {
                    (true, true) => format!("{kind} from {} to {}", range.start(), range.end()),
                    (true, false) => format!("{kind} of {} or more", range.start()),
                    (false, _) => kind.into(),
                }
            }
            Self::Text { .. } => "text in quotes".into(),
            Self::Choice(names) => format!("one of {}", names.join(", ")),
            Self::List { .. } => "a list".into(),
            Self::Record(fields) if fields.iter().any(|field| field.required) => {
                let required = fields.iter().filter(|field| field.required);
                let names: Vec<_> = required.map(|field| field.name.as_str()).collect();
                format!("an object with `{}`", names.join("`, `"))
            }
            Self::Record(_) | Self::Table(_) => "an object".into(),
            Self::Tagged(_) => format!("an object with a `{TAG}`"),
            Self::Keyed(fields) => {
                let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
                format!("an object with one of {}", names.join(", "))
            }
            Self::Again(_) => self.resolved().describe(),
            Self::Either(options) => {
                options.iter().map(Self::describe).collect::<Vec<_>>().join(" or ")
            }
        }
    }

    /// A value that deserialises, to stand in for a wrong one while the rest is checked.
    pub(super) fn stand_in(&self) -> Value {
        match self {
            Self::Flag => false.into(),
            Self::Number { whole: true, range } => (range.start().max(0.0) as u64).into(),
            Self::Number { range, .. } => range.start().max(0.0).into(),
            Self::Text { .. } => "".into(),
            Self::Choice(names) => json!(names.first()),
            Self::List { .. } => json!([]),
            Self::Table(_) => json!({}),
            Self::Record(fields) => {
                let required = fields.iter().filter(|field| field.required);
                required.map(|field| (field.name.clone(), field.shape.stand_in())).collect()
            }
            Self::Tagged(options) => options[0].1.stand_in(),
            Self::Either(options) => options[0].stand_in(),
            Self::Keyed(fields) => json!({&fields[0].name: fields[0].shape.stand_in()}),
            Self::Again(_) => self.resolved().stand_in(),
        }
    }
}
