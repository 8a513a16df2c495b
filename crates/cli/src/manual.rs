//! `tickpit completions` and `tickpit man`, which are made from the same definitions as `--help`.

use std::{
    any::TypeId,
    io::{self, Write},
};

use clap_complete::Shell;
use clap_mangen::{
    Man,
    roff::{Roff, roman},
};
use tickpit_protocol::BotKind;

use crate::{definition, failure::Outcome};

const EXIT_STATUS: &str = "0 for success, 2 for bad input, and 1 for anything else that went wrong, \
    such as a failed scenario.";

pub fn print_completions(shell: Shell) -> Outcome {
    // The generator panics if it cannot write, as when `head` has read enough.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut with_house_bots(definition()), "tickpit", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Clap does not know the house bots' names, since their own parser has the better errors.
fn with_house_bots(command: clap::Command) -> clap::Command {
    let offer = |flag: clap::Arg| match flag.get_value_parser().type_id() == TypeId::of::<BotKind>()
    {
        true => flag.value_parser(Vec::from_iter(BotKind::ALL.iter().map(|kind| kind.name()))),
        false => flag,
    };
    command.mut_args(offer).mut_subcommands(with_house_bots)
}

/// One page, with a section for each command.
pub fn print_man_page() -> Outcome {
    let mut command = definition().disable_help_subcommand(true);
    command.build();
    let (man, out) = (Man::new(command.clone()), &mut io::stdout().lock());
    man.render_title(out)?;
    man.render_name_section(out)?;
    man.render_synopsis_section(out)?;
    man.render_description_section(out)?;
    write_after_help(out, &command)?;
    Roff::new().control("SH", ["EXIT STATUS"]).text([roman(EXIT_STATUS)]).to_writer(out)?;
    Ok(command.get_subcommands().try_for_each(|inner| write_section(out, inner))?)
}

fn write_section(out: &mut dyn Write, command: &clap::Command) -> io::Result<()> {
    if !command.is_subcommand_required_set() {
        let name = command.get_bin_name().unwrap_or_default().to_uppercase();
        let usage = command.clone().render_usage().to_string();
        let about = command.get_long_about().or(command.get_about()).map(ToString::to_string);
        Roff::new()
            .control("SH", [name.as_str()])
            .text([roman(about.unwrap_or_default())])
            .control("PP", [])
            .text([roman(usage)])
            .to_writer(out)?;
        write_after_help(out, command)?;
        let mut options = Vec::new();
        Man::new(command.clone()).render_options_section(&mut options)?;
        write!(out, "{}", String::from_utf8_lossy(&options).replace("\n.SH ", "\n.SS "))?;
    }
    command.get_subcommands().try_for_each(|inner| write_section(out, inner))
}

/// The examples keep their lines.
fn write_after_help(out: &mut dyn Write, command: &clap::Command) -> io::Result<()> {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let (notes, examples) = text.split_at(text.find("Examples:").unwrap_or(text.len()));
    let mut page = Roff::new();
    if !notes.is_empty() {
        page.control("PP", []).text([roman(notes.trim_end())]);
    }
    page.control("PP", []).control("nf", []).text([roman(examples)]).control("fi", []);
    page.to_writer(out)
}
