//! What the seed draws on a map: places, twins, flips and secrets, and the mistakes in asking for them.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tickpit_arena::{Arena, Document, Effect, Layout};
use tickpit_geometry::DVec2;

use crate::generated::{generate, rows, way_to, ways};

const MAP: &str = "
    ###########
    #....#....#
    #....#....#
    #.........#
    #.........#
    ###########";

fn file(keys: Value) -> Value {
    let mut file = json!({"mode": "sandbox", "map": {"rows": MAP, "symmetry": "mirror"}});
    file.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    file
}

fn over_seeds<T: Ord>(file: &Value, read: impl Fn(&Layout) -> T) -> BTreeSet<T> {
    (0..80).map(|seed| read(&generate(file, seed))).collect()
}

#[test]
fn a_layout_in_which_a_place_fits_nowhere_is_drawn_again() {
    // Nothing is 9 m from the middle, where the first zone is on half of the seeds.
    let places = |first: [Value; 2]| json!({"first": {"oneOf": first}, "far": {"from": "first", "minMeters": 9}});
    let zones = json!([{"id": "a", "place": "first"}, {"id": "b", "place": "far"}]);
    let (corner, middle) = (json!({"x": 1, "y": 4}), json!({"x": 5, "y": 3}));
    let file = file(json!({"places": places([middle, corner]), "zones": zones}));
    let firsts = over_seeds(&file, |layout| tile(layout.zones[0].site.point().unwrap()));
    assert_eq!(firsts, BTreeSet::from([(1, 4)]));
}

fn tile(at: DVec2) -> (i32, i32) {
    (at.x as i32, at.y as i32)
}

fn first_spawns(place: Value) -> BTreeSet<(i32, i32)> {
    let places = json!({"corner": {"oneOf": [{"x": 1, "y": 1}]}});
    over_seeds(&file(json!({"places": places, "spawns": [{"place": place}]})), |it| {
        tile(it.spawns[0].position())
    })
}

#[test]
fn a_place_is_any_point_that_meets_all_of_its_keys_and_no_other() {
    assert_eq!(
        first_spawns(json!({"oneOf": [{"x": 2, "y": 1}, {"x": 9, "y": 4}]})),
        [(2, 1), (9, 4)].into()
    );
    let region = json!({"minX": 4, "maxX": 6, "maxY": 2});
    assert_eq!(first_spawns(json!({"region": region})), [(4, 1), (4, 2), (6, 1), (6, 2)].into());
    let far = json!({"from": "corner", "minMeters": 11});
    assert_eq!(first_spawns(far), [(8, 1), (9, 1), (9, 2), (9, 4)].into());
    let hidden = json!({"from": "corner", "maxMeters": 8, "outOfSight": true});
    assert_eq!(first_spawns(hidden), [(6, 2), (6, 3), (7, 3)].into());
    assert_eq!(
        first_spawns(json!({"marginTiles": 1, "region": {"maxX": 5}})),
        [(2, 2), (2, 3), (3, 2), (3, 3)].into()
    );
}

#[test]
fn a_name_is_one_point_wherever_it_is_used_a_twin_is_its_image_and_other_draws_avoid_both() {
    let file = file(json!({
        "places": {"a": {"region": {"minY": 4}}},
        "spawns": [{"place": "a"}, {"place": {"twinOf": "a"}}],
        "zones": [{"place": "a"}],
        "objects": [{"kind": "crate", "place": {"region": {"minY": 4}}}],
    }));
    let drawn = over_seeds(&file, |layout| {
        let ([one, twin], crate_x) =
            ([0, 1].map(|it| layout.spawns[it].position()), layout.objects[0].position().x);
        assert_eq!((twin, layout.zones[0].position()), (one.with_x(10.0 - one.x), one));
        assert!(one != twin && crate_x != one.x && crate_x != twin.x);
        tile(one)
    });
    assert_eq!(drawn.len(), 8);
}

#[test]
fn on_a_generated_map_a_distance_is_by_the_way_that_a_unit_drives() {
    let goal = json!({"from": "spawns", "minMeters": 30, "maxMeters": 34});
    let file = json!({"maxPlayers": 1, "zones": [{"place": goal}], "map": {"generate": {"width": 25, "style": "maze"}}});
    for seed in 0..20 {
        let layout = generate(&file, seed);
        let way =
            way_to(&ways(&rows(&layout), layout.spawns[0].position()), layout.zones[0].position());
        assert!((30..=34).contains(&way.unwrap()), "{way:?} on seed {seed}");
    }
}

#[test]
fn a_flip_takes_all_that_is_on_the_map_with_it_and_a_default_id_does_not_tell_of_it() {
    let effects = json!([
        {"setTile": {"x": 5, "y": 1, "terrain": "floor"}},
        {"spawnBot": {"kind": "idle", "x": 2, "y": 2}},
        {"signal": {"team": "red", "message": "here", "position": {"x": 3, "y": 1}}},
    ]);
    let file = file(json!({
        "map": {"rows": MAP, "flip": ["left-right", "top-bottom"]},
        "spawns": [{"x": 1, "y": 1, "team": "red", "facingDegrees": 30}],
        "objects": [{"kind": "crate", "x": 2, "y": 1}],
        "stages": [{"win": {"surviveSeconds": 1}, "onStart": effects}],
    }));
    let drawn = over_seeds(&file, |layout| {
        let [Effect::SetTile(door), Effect::SpawnBot(bot), Effect::Signal(signal)] =
            &layout.stages[0].on_start[..]
        else {
            unreachable!()
        };
        assert!(layout.map.ground(door.tile()).terrain.is_solid());
        let (spawn, bot) = (&layout.spawns[0], bot.spawn().unwrap());
        let facings = [spawn, &bot].map(|it| it.facing_degrees.unwrap_or(0.0) as i32);
        let points = [spawn.position(), bot.position(), signal.position.unwrap().xy()].map(tile);
        (points, facings, layout.objects[0].id().to_string())
    });
    let expected = [
        ([(1, 1), (2, 2), (3, 1)], [30, 0], "crate-2-1"),
        ([(9, 1), (8, 2), (7, 1)], [150, 180], "crate-8-1"),
        ([(1, 4), (2, 3), (3, 4)], [330, 0], "crate-2-4"),
        ([(9, 4), (8, 3), (7, 4)], [210, 180], "crate-8-4"),
    ];
    assert_eq!(
        drawn,
        expected.map(|(points, facings, id)| (points, facings, id.to_owned())).into()
    );
}

#[test]
fn each_team_with_a_base_gets_a_flag_on_one_of_its_stands() {
    let zone = |kind: &str, team: &str, x: i32, y: i32| json!({"kind": kind, "team": team, "x": x, "y": y, "radiusMeters": 0.5});
    let zones = [
        zone("base", "red", 1, 4),
        zone("base", "blue", 9, 4),
        zone("stand", "red", 1, 1),
        zone("stand", "red", 4, 1),
    ];
    let spawns = [json!({"x": 3, "y": 4, "team": "red"}), json!({"x": 7, "y": 4, "team": "blue"})];
    let flags =
        over_seeds(&file(json!({"mode": "capture", "zones": zones, "spawns": spawns})), |layout| {
            Vec::from_iter(
                layout.objects.iter().map(|it| (it.id().to_string(), tile(it.position()))),
            )
        });
    let on = |stand| vec![("flag-red".to_owned(), stand), ("flag-blue".to_owned(), (9, 4))];
    assert_eq!(flags, [on((1, 1)), on((4, 1))].into());
}

#[test]
fn a_secret_can_choose_the_team_that_a_signal_goes_to() {
    let signal = json!({"signal": {"team": "{lucky}", "message": "go"}});
    let secrets = json!({"lucky": {"oneOf": ["red", "blue"]}});
    let stages = [json!({"secrets": secrets, "win": {"surviveSeconds": 1}, "onStart": [signal]})];
    let teams = over_seeds(&file(json!({"teams": ["red", "blue"], "stages": stages})), |layout| {
        let Effect::Signal(signal) = &layout.stages[0].on_start[0] else { unreachable!() };
        signal.team.to_string()
    });
    assert_eq!(Vec::from_iter(teams), ["blue", "red"]);
}

fn read(file: &Value) -> Result<Arena, String> {
    let document = Document::parse(file.to_string().as_bytes(), None).unwrap();
    document.arena("drawn").map_err(|problems| problems.to_string())
}

#[test]
fn a_secret_lasts_beyond_its_match_only_if_the_next_match_has_the_same() {
    let lasts = |phrase: &str, seed: Option<u64>| {
        let stages =
            [json!({"secrets": {"word": {"letters": 6}}, "win": {"signalContains": phrase}})];
        let arena = read(&file(json!({"stages": stages, "seed": seed}))).unwrap();
        assert!(arena.has_secrets_after(0));
        arena.has_lasting_secrets_after(0)
    };
    assert_eq!(
        [lasts("{word}", None), lasts("{word}", Some(1)), lasts("quince", None)],
        [false, true, true]
    );
}

#[test]
fn each_mistake_is_named_with_its_fix() {
    let spawn = |place: Value| json!({"spawns": [{"place": place}]});
    let stage = |secret: Value, win: Value| json!({"zones": [{"id": "a", "x": 1, "y": 1}], "stages": [{"secrets": {"pad": secret}, "win": win}]});
    let many: Value = (0..65).map(|index| (format!("p{index}"), json!({}))).collect();
    let ring =
        json!({"startSeconds": 9, "endSeconds": 3, "endRadiusMeters": 1, "drainPerSecond": 1});
    let base = |team: &str, x: u32| json!({"kind": "base", "team": team, "x": x, "y": 3});
    let brings = |object: &Value| json!([{"win": {"surviveSeconds": 1}, "onStart": [{"spawnObject": object}]}]);
    let cell = json!({"kind": "energy-cell", "place": "a"});
    let cases = [
        (json!({"places": {"a": {"from": "spawns", "minMeters": 2}}}), "list the spawns"),
        (
            json!({"map": {"generate": {}}, "zones": [{"place": {"terrain": "slick"}}]}),
            "no free point meets",
        ),
        (
            json!({"mode": "capture", "zones": [base("red", 1)]}),
            "`blue` has nowhere to bring a flag",
        ),
        (
            json!({"mode": "capture", "spawns": [{"x": 9, "y": 1}], "zones": [base("red", 1), base("blue", 2)]}),
            "`flag-red` starts inside another team's base",
        ),
        (
            json!({"stages": brings(&json!({"kind": "flag", "x": 1, "y": 1}))}),
            "spawnObject.team: is missing",
        ),
        (json!({"places": {"a": {}}, "objects": [cell], "stages": brings(&cell)}), "is used twice"),
        (json!({"places": {"start": {}}, "spawns": [{"place": "strat"}]}), "did you mean `start`"),
        (
            json!({"spawns": [{"x": 1}]}),
            "spawns[0].y: is missing; give both `x` and `y`, or a `place`",
        ),
        (json!({"spawns": [{"x": 1, "y": 1, "place": {}}]}), "cannot stand beside a point"),
        (spawn(json!({"oneOf": [{"x": 5, "y": 1}]})), "(5, 1) is in a wall"),
        (
            spawn(json!({"region": {"minX": 20}})),
            "spawns[0].place: no free point meets all of its keys",
        ),
        (spawn(json!({"minMeters": 3})), "from: is missing"),
        (
            spawn(json!({"from": "center", "minMeters": 5, "maxMeters": 2})),
            "is more than `maxMeters`",
        ),
        (spawn(json!({"terrain": "wall"})), "choose a `terrain` with a floor"),
        (
            json!({"places": {"a": {"twinOf": "b"}, "b": {"twinOf": "a"}}}),
            "is measured from itself",
        ),
        (json!({"places": many}), "has 65 places"),
        (
            json!({"map": {"rows": MAP}, "places": {"a": {}, "b": {"twinOf": "a"}}}),
            "the map has no `symmetry`",
        ),
        (json!({"map": {"rows": MAP, "symmetry": "rotate"}}), "(5, 1) and its twin (5, 4) differ"),
        (stage(json!({"letters": 8}), json!({"signalContains": "{pda}"})), "unknown secret `pda`"),
        (stage(json!({"oneOf": ["a", "b"]}), json!({"reachZone": "{pad}"})), "unknown zone `b`"),
        (
            stage(json!({"letters": 8}), json!({"reachZone": "{pad}"})),
            "make it just a secret that has `oneOf`",
        ),
        (
            stage(json!({"letters": 2}), json!({"signalContains": "{pad}"})),
            "a whole number from 6 to 32",
        ),
        (
            json!({"classes": {"scout": {}}, "spawns": [{"x": 1, "y": 1, "class": "scoot"}]}),
            "did you mean `scout`",
        ),
        (json!({"teams": ["red"], "teamStats": {"rde": {}}}), "unknown team `rde`"),
        (json!({"ring": ring}), "ring.endSeconds: is before `startSeconds`"),
        (json!({"respawn": {}}), "respawn.delaySeconds: is missing"),
        (
            json!({"objects": [{"kind": "flag", "x": 1, "y": 1}]}),
            "name the team that defends this flag",
        ),
    ];
    for (keys, wanted) in cases {
        let said = read(&file(keys)).err().unwrap_or_default();
        assert!(said.contains(wanted), "wanted {wanted:?} in {said:?}");
    }
}
