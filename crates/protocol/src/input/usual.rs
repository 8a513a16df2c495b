//! A short cut for the commands that make up nearly all traffic: straight from the text to the type.
//!
//! It takes only what the full reader would take, to the same value. On anything else it gives up,
//! and leaves the answer or the complaint to that one.

use std::sync::Arc;

use serde::Deserialize;

use crate::{Action, ClientMessage, MAX_ACTIONS, Place, RequestId};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Message<'a> {
    r#type: &'a str,
    #[serde(borrow)]
    actions: Vec<Fields<'a>>,
    request_id: Option<RequestId>,
    turn: Option<u32>,
}

#[derive(Deserialize, Default, PartialEq)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Fields<'a> {
    r#type: &'a str,
    heading_degrees: Option<f64>,
    waypoints: Option<Vec<Point>>,
    speed_meters_per_second: Option<f64>,
    duration_seconds: Option<f64>,
    arc_degrees: Option<f64>,
    range_meters: Option<f64>,
    energy_amount: Option<f64>,
    message: Option<&'a str>,
}

#[derive(Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct Point {
    x: f64,
    y: f64,
    z: Option<f64>,
}

pub(crate) fn command(text: &str) -> Option<ClientMessage> {
    // A null would hide a field that belongs to another action.
    if text.contains("null") {
        return None;
    }
    let Message { r#type, actions, request_id, turn } = serde_json::from_str(text).ok()?;
    // Serde would also take a list in place of an object.
    let lists = 1 + actions.iter().filter(|fields| fields.waypoints.is_some()).count();
    let has_other_lists = text.bytes().filter(|&byte| byte == b'[').count() != lists;
    let has_long_id = match &request_id {
        Some(RequestId::Text(id)) => id.len() > 128,
        Some(RequestId::Number(id)) => *id >= 1 << 53,
        None => false,
    };
    if r#type != "command"
        || !(1..=MAX_ACTIONS).contains(&actions.len())
        || has_other_lists
        || has_long_id
    {
        return None;
    }
    let mut read = Vec::with_capacity(actions.len());
    for fields in actions {
        read.push(fields.into_action()?);
    }
    Some(ClientMessage::Command {
        actions: read,
        request_id,
        turn: turn.map(u64::from),
        debug: None,
    })
}

impl Fields<'_> {
    fn into_action(mut self) -> Option<Action> {
        let amounts = [
            self.speed_meters_per_second,
            self.duration_seconds,
            self.arc_degrees,
            self.range_meters,
        ];
        if amounts.iter().flatten().any(|&amount| amount < 0.0)
            || self.waypoints.as_ref().is_some_and(|points| !(1..=32).contains(&points.len()))
        {
            return None;
        }
        let place = |Point { x, y, z }| Place { x, y, z };
        let action = match std::mem::take(&mut self.r#type) {
            "move" => Action::Move {
                heading_degrees: self.heading_degrees.take(),
                waypoints: self
                    .waypoints
                    .take()
                    .map(|points| points.into_iter().map(place).collect()),
                speed_meters_per_second: self.speed_meters_per_second.take(),
                duration_seconds: self.duration_seconds.take(),
            },
            "aim" => Action::Aim { heading_degrees: self.heading_degrees.take()? },
            "scan" => Action::Scan {
                arc_degrees: self.arc_degrees.take(),
                range_meters: self.range_meters.take(),
                duration_seconds: self.duration_seconds.take(),
                heading_degrees: self.heading_degrees.take(),
            },
            "project" => Action::Project {
                energy_amount: self.energy_amount.take().filter(|&amount| amount >= 2.0)?,
            },
            "signal" => Action::Signal {
                message: Arc::from(self.message.take().filter(|text| text.len() <= 256)?),
                position: None,
            },
            "recover" => Action::Recover,
            "wait" => Action::Wait,
            _ => return None,
        };
        // A field that is left belongs to another action.
        (self == Self::default()).then_some(action)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::{ClientMessage, input::Input};

    /// Each value of a command in turn is swapped for each of many others, or given a neighbour.
    #[test]
    fn it_takes_only_what_the_full_reader_takes_and_to_the_same_value() {
        let sound = json!({"type": "command", "requestId": 7, "turn": 3, "actions": [
            {"type": "move", "waypoints": [{"x": 1, "y": 2.5}], "speedMetersPerSecond": 2, "durationSeconds": 1},
            {"type": "aim", "headingDegrees": -30.5},
            {"type": "scan", "arcDegrees": 90, "rangeMeters": 9},
            {"type": "project", "energyAmount": 2},
            {"type": "signal", "message": "here"},
            {"type": "wait"},
        ]});
        let oddities = json!([
            null, true, -1, -0.0, 0, 1.9, 1e300, u64::MAX, 1_u64 << 53, "", "wait", "recover", "resync",
            "x".repeat(257), [], [1, 2, 3], {}, {"wait": null}, vec![json!({"x": 0, "y": 0}); 33],
            vec![json!({"type": "wait"}); 9], ["wait", null, null, null, null, null, null, null, null],
        ]);
        let (mut pointers, mut index, mut taken) = (vec![String::new()], 0, 0);
        while let Some(pointer) = pointers.get(index).cloned() {
            match sound.pointer(&pointer).unwrap() {
                Value::Object(fields) => {
                    pointers.extend(fields.keys().map(|key| format!("{pointer}/{key}")))
                }
                Value::Array(items) => {
                    pointers.extend((0..items.len()).map(|at| format!("{pointer}/{at}")))
                }
                _ => {}
            }
            for oddity in oddities.as_array().unwrap() {
                for key in [None, Some("headingDegrees"), Some("energyAmount"), Some("z")] {
                    let mut message = sound.clone();
                    match (message.pointer_mut(&pointer).unwrap(), key) {
                        (Value::Object(fields), Some(key)) => {
                            _ = fields.insert(key.into(), oddity.clone())
                        }
                        (value, _) => *value = oddity.clone(),
                    }
                    if let Some(quick) = super::command(&message.to_string()) {
                        assert_eq!(
                            Ok(quick),
                            ClientMessage::from_json(message.clone()),
                            "{message}"
                        );
                        taken += 1;
                    }
                }
            }
            index += 1;
        }
        assert!(taken > 50, "it took {taken}");
    }
}
