//! Arena files as people write them, and the mistakes that they make.

use proptest::{prelude::*, test_runner::RngSeed};
use tickpit_arena::{Arena, Document, Format};
use tickpit_geometry::IVec2;
use tickpit_protocol::{Clock, ModeName, Terrain};

const CLEAN: &str = r#"name = "relay"
mode = "last-standing"
timeLimitSeconds = 180
maxPlayers = 2
teams = ["red", "blue"]

[map]
rows = """
#######
#.a1T_#
#..%..#
#######
"""
[map.legend]
T = { terrain = "elevated-platform", elevationMeters = 2.5 }

[[spawns]]
x = 1
y = 1
team = "red"
facingDegrees = 90

[agentStats]
motorSafeHeat = 20
"#;

fn read(bytes: impl AsRef<[u8]>) -> Result<Arena, String> {
    let document = Document::parse(bytes.as_ref(), None);
    document
        .and_then(|document| document.arena("unnamed"))
        .map_err(|problems| problems.in_file("f"))
}

/// The clean file with one piece of text replaced.
fn edited(old: &str, new: &str) -> String {
    assert!(CLEAN.contains(old), "{old}");
    CLEAN.replacen(old, new, 1)
}

#[test]
fn only_the_map_is_required() {
    let arena = read(r####"map.rows = ["###", "#.#", "###"]"####).unwrap();
    assert_eq!(
        (arena.name.as_str(), arena.mode, arena.clock),
        ("unnamed", ModeName::LastStanding, Clock::Realtime)
    );
    assert_eq!(
        (arena.time_limit_seconds, arena.min_players, arena.max_players, arena.seed),
        (300.0, 1, 8, None)
    );
}

#[test]
fn a_map_is_used_as_written_with_its_legend() {
    let arena = read(CLEAN).unwrap();
    let ground = |x, y| arena.plan.layout(0).map.ground(IVec2::new(x, y));
    let row: Vec<_> =
        (1..6).map(|x| (ground(x, 1).terrain.name(), ground(x, 1).elevation_meters)).collect();
    let platform = "elevated-platform";
    assert_eq!(
        row,
        [("floor", 0.0), ("ramp", 0.5), (platform, 1.0), (platform, 2.5), ("gap", 0.0)]
    );
    assert_eq!(ground(3, 2).terrain, Terrain::RiftWall);
    assert_eq!(
        (arena.agent_stats.motor_safe_heat, arena.agent_stats.motor_critical_heat),
        (20.0, 60.0)
    );
}

#[test]
fn files_as_people_save_and_type_them_give_the_same_arena() {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(unit).collect::<Vec<_>>()
    };
    let json = r########"{"name": "relay", "timeLimitSeconds": 180.0, "maxPlayers": 2, "teams": ["red", "blue"], "seed": null,
        "map": {"rows": ["#######", "#.a1T_#", "#..%..#", "#######"], "legend": {"T": {"terrain": "elevated-platform", "elevationMeters": 2.5}}},
        "spawns": [{"x": 1.0, "y": 1, "team": "red", "facingDegrees": 90}], "agentStats": {"motorSafeHeat": 20}}"########;
    let variants = [
        format!("\u{feff}{CLEAN}").into_bytes(),
        CLEAN.replace('\n', "\r\n").into_bytes(),
        CLEAN.replace('\n', "\r").into_bytes(),
        format!("```toml\n{CLEAN}```\n").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        CLEAN
            .replace("\n#", "\n    #")
            .replace("#\n", "#  \n")
            .replace("\"\"\"\n ", "\"\"\"\n\n ")
            .into_bytes(),
        edited("maxPlayers = 2", "max_players = 2.0")
            .replace("motorSafeHeat", "motor_safe_heat")
            .into_bytes(),
        edited("last-standing", "Last-Standing")
            .replace("elevated-platform", "Elevated_Platform")
            .into_bytes(),
        json.into(),
    ];
    for variant in variants {
        assert_eq!(read(&variant), read(CLEAN), "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn each_mistake_is_refused_with_its_file_line_key_and_fix() {
    let cases = [
        (
            "timeLimitSeconds",
            "timeLimitSecs",
            "f:3: timeLimitSecs: unknown key `timeLimitSecs`; did you mean `timeLimitSeconds`?",
        ),
        (
            "last-standing",
            "last-stand",
            "f:2: mode: unknown value `last-stand`; did you mean `last-standing`?",
        ),
        (
            "= 180",
            "= -1",
            "f:3: timeLimitSeconds: -1 will not do; write a number from 0.05 to 86400",
        ),
        (
            "= 180",
            "= inf",
            "f:3: timeLimitSeconds: \"inf\" will not do; write a number from 0.05 to 86400",
        ),
        (
            "= 2\n",
            "= 2.5\n",
            "f:4: maxPlayers: 2.5 will not do; write a whole number from 0 to 512",
        ),
        (
            "= 20",
            "= 1e308",
            "f:24: agentStats.motorSafeHeat: 1e+308 will not do; write a number from 0 to 1000000",
        ),
        (
            "#..%..#",
            "#..%.#",
            "f:11: map.rows[2]: this row has 6 tiles and the others 7; even it out",
        ),
        ("#..%..#", "#..X..#", "f:11: map.rows[2]: unknown map character `X` at x = 3; use one of"),
        (
            "#..%..#",
            "#..%...",
            "f:11: map.rows[2]: the outer ring has a hole at (6, 2); close it with `#`",
        ),
        ("x = 1", "x = 0", "f:17: spawns[0]: (0, 1) is in a wall; move it onto a floor tile"),
        ("x = 1", "x = 5", "f:17: spawns[0]: (5, 1) is in a gap; move it onto a floor tile"),
        ("x = 1", "x = 50", "f:17: spawns[0]: (50, 1) is outside the 7 x 4 map"),
        ("x = 1\n", "", "f:17: spawns[0].x: is missing; give both `x` and `y`, or a `place`"),
        ("team = \"red\"", "team = \"rde\"", "f:20: spawns[0].team: unknown team `rde`"),
        (
            "facingDegrees = 90",
            "energy = 500",
            "f:21: spawns[0].energy: 500 is over `agentStats.maxEnergy`; use at most 100",
        ),
        (
            "maxPlayers = 2",
            "turnSeconds = 0.12",
            "f:4: turnSeconds: a turn is a multiple of 0.05 s; try 0.10",
        ),
        (
            "maxPlayers = 2",
            "minPlayers = 3",
            "f:4: minPlayers: 3 is more than `maxPlayers`, which is 1; lower it",
        ),
        (
            "maxPlayers = 2",
            "look = '../../x'",
            "f:4: look: `../../x` cannot name a look; use letters, digits, `-` and `_`, and no path",
        ),
        (
            "maxPlayers = 2",
            "zones = [{ kind = 'depot', x = 5, y = 2, radiusMeters = 0.5 }]",
            "f:4: zones[0]: no spawn has a way to this zone",
        ),
        (
            "maxPlayers = 2",
            "objects = [{ id = 'player-1', kind = 'crate', x = 1, y = 2 }]",
            "f:4: objects[0].id: `player-1` is a player's id",
        ),
        (
            "maxPlayers = 2",
            "seats = [{ gaii = 'a' }, { gaii = 'a' }]",
            "f:4: seats[1].gaii: `a` has two seats; rename one",
        ),
        (
            "maxPlayers = 2",
            "bots = [{ kind = 'idle', count = 512 }]",
            "f:4: bots: 512 bots and 1 players are over the limit",
        ),
        ("name = \"relay\"", "name = relay", "f:1: this is not TOML: "),
    ];
    for (old, new, expected) in cases {
        let complaint = read(edited(old, new)).unwrap_err();
        assert!(
            complaint.starts_with(expected) && complaint.lines().count() == 1,
            "{new:?} gave: {complaint}"
        );
    }
}

#[test]
fn all_mistakes_come_at_once_in_the_order_of_their_lines() {
    let broken = edited("mode =", "mood =")
        .replace("#..%..#", "#..%.")
        .replace("y = 1", "y = 0")
        .replace("= 20", "= 'hot'");
    let lines: Vec<_> = read(broken)
        .unwrap_err()
        .lines()
        .map(|line| line.split(':').nth(1).unwrap().to_owned())
        .collect();
    assert_eq!(lines, ["2", "11", "17", "24"]);
}

#[test]
fn a_json_file_gets_line_numbers_too() {
    let broken = "{\n \"map\": {\"rows\": [\n  \"####\",\n  \"#.?#\",\n  \"####\"]},\n \"combat\": \"yes\"\n}";
    let complaint = read(broken).unwrap_err();
    assert!(complaint.starts_with("f:4: map.rows[1]: unknown map character `?`"), "{complaint}");
    assert!(
        complaint.ends_with("f:6: combat: \"yes\" will not do; write true or false"),
        "{complaint}"
    );
    assert!(read("{\n\"map\": }").unwrap_err().starts_with("f:2: this is not JSON"));
}

#[test]
fn overrides_merge_into_a_template_and_null_removes() {
    let template = Document::parse(CLEAN.as_bytes(), Some(Format::Toml)).unwrap();
    let overrides =
        br#"{"template": "relay", "time_limit_seconds": null, "agentStats": {"drag": 1}}"#;
    let mut overrides = Document::parse(overrides, None).unwrap();
    assert_eq!(overrides.take_template(), Some("relay".into()));
    let arena = overrides.over(&template).arena("unnamed").unwrap();
    assert_eq!(
        (arena.time_limit_seconds, arena.agent_stats.drag, arena.agent_stats.motor_safe_heat),
        (300.0, 1.0, 20.0)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_file_gives_an_enclosed_arena_or_a_complaint_and_never_a_panic(
        edits in prop::collection::vec((0..CLEAN.len(), prop::sample::select(&b"\n\"#.019-=[]{},aeT \xff"[..])), 1..4),
    ) {
        let mut bytes = CLEAN.as_bytes().to_vec();
        for (place, byte) in edits {
            bytes[place] = byte;
        }
        match read(&bytes) {
            Ok(arena) => prop_assert!(arena.plan.layout(0).map.reachable_from(IVec2::ONE).all(|tile| tile.min_element() > 0)),
            Err(complaint) => prop_assert!(complaint.lines().all(|line| line.starts_with("f:"))),
        }
    }
}

const SCENARIO: &str = r#"teams = ["red", "blue"]
zones = [{ id = "vault", x = 3, y = 1, radiusMeters = 0.5 }]
objects = [{ id = "guard", kind = "corpse", x = 1, y = 2 }]
spawns = [{ x = 1, y = 1 }]
map.rows = ['#####', '#.#.#', '#.###', '#####']

[[stages]]
win = { hacked = "guard" }
lose = { any = [{ energyBelow = 10 }, { teamDown = "red" }] }

[[stages]]
win = { reachZone = "vault" }
onStart = [{ setTile = { x = 2, y = 1, terrain = "floor" } }]
"#;

#[test]
fn a_scenario_may_be_spelt_loosely_and_open_the_way_to_its_own_objective() {
    let loose = SCENARIO
        .replace("reachZone", "reach_zone")
        .replace("onStart", "on_start")
        .replace("setTile", "set_tile");
    assert_eq!(read(SCENARIO).unwrap().stages.len(), 2);
    assert_eq!(read(loose), read(SCENARIO));
}

#[test]
fn each_mistake_in_a_scenario_a_mode_or_a_recipe_is_refused_in_the_same_way() {
    let tile = r#"setTile = { x = 2, y = 1, terrain = "floor" }"#;
    let deep = format!("{}{{ energyBelow = 10 }}{}", "{ not = ".repeat(15), " }".repeat(15));
    let cases = [
        (
            "= \"vault\" }",
            "= \"valt\" }",
            "f:12: stages[1].win.reachZone: unknown zone `valt`; did you mean `vault`?",
        ),
        (
            "reachZone",
            "reachZon",
            "f:12: stages[1].win.reachZon: unknown key `reachZon`; did you mean `reachZone`?",
        ),
        (
            "hacked = \"guard\"",
            "hacked = \"gaurd\"",
            "f:8: stages[0].win.hacked: unknown corpse `gaurd`",
        ),
        (
            "{ hacked = \"guard\" }",
            "{}",
            "f:8: stages[0].win: {} will not do; write an object with one of surviveSeconds,",
        ),
        (
            "= 10 }",
            "= 10, surviveSeconds = 1 }",
            "f:9: stages[0].lose.any[0].surviveSeconds: cannot stand beside `energyBelow`",
        ),
        (
            "energyBelow = 10",
            "exploredFraction = 80",
            "f:9: stages[0].lose.any[0].exploredFraction: 80 will not do; write a number from 0 to 1",
        ),
        (
            "teamDown = \"red\"",
            "teamDown = \"green\"",
            "f:9: stages[0].lose.any[1].teamDown: unknown team `green`; use one of blue, red.",
        ),
        ("{ energyBelow = 10 }", &deep, "f:9: stages[0].lose.any[0].not.not"),
        (tile, "announce = 'No door.'", "f:2: zones[0]: no spawn has a way to this zone"),
        (
            tile,
            &format!("{tile} }}, {{ setStats = {{ drag = -1 }}"),
            "f:13: stages[1].onStart[1].setStats.drag: -1 will not do",
        ),
        (
            tile,
            &format!("{tile} }}, {{ setTile = {{ x = 0, y = 1, terrain = 'floor' }}"),
            "f:13: stages[1].onStart[1].setTile: (0, 1) cannot change",
        ),
        (
            tile,
            &format!("{tile} }}, {{ spawnBot = {{ kind = 'idle', x = 2, y = 2 }}"),
            "f:13: stages[1].onStart[1].spawnBot: (2, 2) is in a wall",
        ),
    ];
    let others = [
        (
            "map.generate = {}\nzones = [{ kind = 'checkpoint', x = 1, y = 1, order = 2 }, { kind = 'checkpoint', x = 5, y = 1 }]",
            "f:2: zones[1].order: is missing; give every checkpoint one",
        ),
        (
            "mode = 'football'\nmap.generate = {}\nzones = [{ kind = 'goal', team = 'red', x = 3, y = 3 }]\nobjects = [{ kind = 'ball', x = 3, y = 3 }]",
            "f:4: objects[0]: starts inside a goal",
        ),
        (
            "map.generate = {}\nstages = [{ timeLimitSeconds = 400, win = { surviveSeconds = 350 } }]",
            "f:2: stages[0].timeLimitSeconds: the arena itself ends after 300 s",
        ),
        (
            "mode = 'control'\nmap.rows = ['###', '#.#', '###']",
            "f:1: mode: `control` is played for zones of kind `control`; add one",
        ),
        (
            "modeParams.incapacitation = 'none'\nmap.generate = {}",
            "f:1: modeParams.incapacitation: the mode `last-standing` has no such setting",
        ),
        ("solution = 'hunter'\nmap.generate = {}", "f:1: solution: only a scenario has a solution"),
        (
            "map.generate = { width = 513 }",
            "f:1: map.generate.width: 513 will not do; write a whole number from 8 to 512",
        ),
        (
            "map.generate = { style = 'cave' }",
            "f:1: map.generate.style: unknown value `cave`; did you mean `caves`?",
        ),
        (
            "map = { rows = '###', generate = {} }",
            "f:1: map: has both `rows` and `generate`; remove one",
        ),
        ("map.genrate = {}", "f:1: map.genrate: unknown key `genrate`; did you mean `generate`?"),
        (
            "map.generate = {}\nspawns = [{ x = 40, y = 1 }]",
            "f:2: spawns[0]: (40, 1) is outside the 32 x 32 map",
        ),
    ];
    let edited =
        cases.iter().map(|(old, new, expected)| (SCENARIO.replacen(old, new, 1), *expected));
    for (file, expected) in edited.chain(others.map(|(file, expected)| (file.to_owned(), expected)))
    {
        let complaint = read(&file).unwrap_err();
        assert!(
            complaint.starts_with(expected) && complaint.lines().count() == 1,
            "{file}\ngave: {complaint}"
        );
    }
}

#[test]
fn overriding_a_written_map_with_a_generated_one_drops_what_stood_on_it() {
    let template = Document::parse(CLEAN.as_bytes(), None).unwrap();
    let overrides = Document::parse(br#"{"map": {"generate": {"width": 20}}}"#, None).unwrap();
    let layout = overrides.over(&template).arena("unnamed").unwrap().plan.layout(1);
    assert_eq!((layout.map.width(), layout.spawns.len()), (20, 2));
}

#[test]
fn a_text_that_does_not_parse_gets_the_likeliest_fix() {
    let cases = [
        ("", "f: this is empty"),
        ("name\u{a0}= 'a'", "invisible character"),
        ("```toml\n\nname = \u{201c}a\u{201d}\n```", "f:3: this is not TOML"),
        ("name = \u{201c}a\u{201d}", "curly quotes"),
        ("{\"map\": {},\n}", "remove the comma"),
        ("{\n// the map\n}", "JSON has no comments"),
        ("{\"seed\": NaN}", "write a finite number"),
        ("seed = '40'\nmap.generate = {}", "f:1: seed: `40` is in quotes"),
    ];
    for (file, fix) in cases {
        let complaint = read(file).unwrap_err();
        assert!(complaint.contains(fix), "{file:?} gave: {complaint}");
    }
}

#[test]
fn a_file_of_format_1_opens_whole() {
    let arena = read(include_bytes!("../fixtures/format-1.toml")).unwrap();
    let (layout, stage) = (arena.plan.layout(0), &arena.stages[0]);
    assert_eq!((arena.mode, arena.seed, arena.turn_seconds), (ModeName::Football, Some(7), 0.5));
    assert_eq!((layout.spawns.len(), layout.zones.len(), layout.objects.len()), (1, 2, 3));
    assert_eq!((stage.win.parts().len(), stage.on_start.len()), (7, 6));
}
