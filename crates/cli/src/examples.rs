//! The examples at the end of each `--help`.

/// For each command, its words after `tickpit`, and its examples. A test parses every example.
const EXAMPLES: &[(&str, &str)] = &[
    (
        "",
        "# Host matches, and watch one at http://127.0.0.1:7700
         tickpit serve
         # Write a bot to start from
         tickpit new bot my-bot --language python
         # Play 100 matches with no server
         tickpit run duel --bot veteran --matches 100
         # Load a server with simulated players
         tickpit loadtest",
    ),
    (
        "serve",
        "# For this machine alone
         tickpit serve
         # For your network, with arenas of your own
         tickpit serve --host 0.0.0.0 --allow-host localhost --arenas my-arenas",
    ),
    (
        "run",
        r#"# The win rates of two house bots
         tickpit run duel --bot veteran --bot hunter --matches 100
         # Your program against a house bot, with a replay
         tickpit run duel --exec "python3 bot.py" --replay duel.replay
         # Your program in every scenario of tier 1, as a test
         tickpit run --tier 1 --exec "python3 bot.py" --matches 10 --min-pass-rate 0.8"#,
    ),
    (
        "compare",
        r#"# Is the new version better than the old?
         tickpit compare duel --exec "python3 new.py" --exec "python3 old.py"
         # Which of two house bots is better?
         tickpit compare duel --bot veteran --bot hunter"#,
    ),
    ("replay view", "# Watch a match in the browser\ntickpit replay view duel.replay"),
    ("replay info", "# Who played, and who won\ntickpit replay info duel.replay"),
    (
        "replay frame",
        "# What the first player was told at second 12
         tickpit replay frame duel.replay --unit player-1 --at 12",
    ),
    ("replay verify", "# Check that the result is true\ntickpit replay verify duel.replay"),
    (
        "replay fork",
        "# Would `veteran` have done better than the first player from second 12?
         tickpit replay fork duel.replay --at 12 --seat player-1 --bot veteran",
    ),
    (
        "feel",
        "# A summary of the whole match
         tickpit feel duel.replay
         # The camera at one frame, in your own look
         tickpit feel duel.replay --look looks/mine --frame 120 --section camera",
    ),
    (
        "check",
        "# List an arena's mistakes, or draw its map
         tickpit check my-arena.toml
         # Play it on 50 seeds, to see whether it is fair
         tickpit check my-arena.toml --seeds 50",
    ),
    ("arenas", "# As a table\ntickpit arenas\n# For a script\ntickpit arenas --json"),
    (
        "bot",
        r#"# A house bot joins a lobby on this machine's server
         tickpit bot hunter --template skirmish
         # Your program duels a house bot there
         tickpit bot --exec "python3 bot.py"
         # Your program plays in a league
         tickpit bot --exec "python3 bot.py" --url https://arena.example.com --league cs101 --key KEY"#,
    ),
    (
        "tournament",
        "# Everyone plays everyone. class.csv has the columns `name` and `player`.
         tickpit tournament duel --entrants class.csv --out results
         # A knockout
         tickpit tournament duel --entrants class.csv --out final --format knockout --best-of 5",
    ),
    ("league create", "# A league of duels\ntickpit league create cs101 --template duel"),
    ("league update", "# Allow more matches\ntickpit league update cs101 --matches-per-day 200"),
    (
        "league keys",
        "# A key for each student
         tickpit league keys class.csv --league cs101 --out keys.csv",
    ),
    ("league new-key", "# Replace a lost key\ntickpit league new-key owl"),
    ("league revoke", "# Shut an account out\ntickpit league revoke owl"),
    ("league invite", "# A link for 40 people\ntickpit league invite cs101 --uses 40"),
    ("league standings", "# For a spreadsheet\ntickpit league standings cs101 --out standings.csv"),
    ("league close", "# The best four play the final\ntickpit league close cs101 --finalists 4"),
    ("league next-season", "# Start again from now\ntickpit league next-season cs101"),
    (
        "mcp",
        "# Give this command to your MCP client, which starts it
         tickpit mcp --url http://127.0.0.1:7700",
    ),
    (
        "loadtest",
        "# 200 players, on a temporary server
         tickpit loadtest
         # 500 players on your own server, with a report
         tickpit loadtest --url http://127.0.0.1:7700 --host-token TOKEN --players 500 --report load.html
         # How many players can this machine hold?
         tickpit loadtest --find-capacity",
    ),
    ("loadtest merge", "# One verdict from two generators\ntickpit loadtest merge a.json b.json"),
    ("host-token", "# Of the server that runs in this folder\ntickpit host-token"),
    ("backup", "# The server may go on running\ntickpit backup --data tickpit-data --to backup"),
    (
        "import",
        "# Stop the server first
         tickpit import --data tickpit-data --database-url postgres://localhost/tickpit",
    ),
    (
        "rig",
        "# Its joints, clips and feet
         tickpit rig robot.glb
         # Where the clip `Walk` has each joint, at two moments
         tickpit rig robot.glb --clip Walk --at 0,0.5",
    ),
    ("look new", "# Start from the default look\ntickpit look new looks/mine"),
    (
        "new bot",
        "# In the folder my-bot, in Python
         tickpit new bot
         # In the folder owl, in Rust
         tickpit new bot owl --language rust",
    ),
    ("new arena", "# A contest for two\ntickpit new arena my-arena.toml"),
    ("new scenario", "# A task in two stages\ntickpit new scenario my-scenario.toml"),
    ("schema", "# For an editor that checks TOML or JSON\ntickpit schema > arena.schema.json"),
    (
        "completions",
        "# For bash, from the next shell on
         tickpit completions bash > ~/.local/share/bash-completion/completions/tickpit
         # For fish
         tickpit completions fish > ~/.config/fish/completions/tickpit.fish",
    ),
    ("man", "# Install it for `man tickpit`\ntickpit man > ~/.local/share/man/man1/tickpit.1"),
];

/// Adds them to a command and all below it. `path` is the command's words after `tickpit`.
pub fn add_examples(command: clap::Command, path: &str) -> clap::Command {
    // A command that only groups others shows theirs.
    let is_below = |other: &str| other.split_once(' ').is_some_and(|(group, _)| group == path);
    let examples = match EXAMPLES.iter().find(|(other, _)| *other == path) {
        Some(own) => vec![own],
        None => EXAMPLES.iter().filter(|(other, _)| is_below(other)).collect(),
    };
    let lines = examples.iter().flat_map(|(_, text)| text.lines());
    let lines = String::from_iter(lines.map(|line| format!("\n  {}", line.trim_start())));
    let notes = command.get_after_help().map(|text| format!("{text}\n\n")).unwrap_or_default();
    command.after_help(format!("{notes}Examples:{lines}")).mut_subcommands(|inner| {
        let path = format!("{path} {}", inner.get_name());
        add_examples(inner, path.trim_start())
    })
}
