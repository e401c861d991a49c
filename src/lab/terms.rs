//! The flags of a run's terms, made from their declaration.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use lab_wire::{BuiltInBook, ExtentTerms, Input, RunKind, Term, Terms};
use serde_json::{Map, Value};

/// The default seed. A command plays the same games each time, unless it is told otherwise.
pub const USUAL_SEED: u64 = 1;
const BOOK: &str = "book";

/// The flags of the terms of one kind of run. `KIND` is a [`RunKind`], as a number.
#[derive(Clone)]
pub struct Flags<const KIND: usize> {
    fields: Map<String, Value>,
    /// The file that `--book` names, if it names one. Only a command may read a file, so this value is no term.
    pub book_file: Option<PathBuf>,
}

impl<const KIND: usize> Flags<KIND> {
    /// Gives the terms. The flags go through the API's own reader, so each range and default stands once.
    pub fn read(&self) -> anyhow::Result<Terms> {
        Ok(Terms::take(RunKind::ALL[KIND], &mut self.fields.clone())?.request)
    }
}

impl<const KIND: usize> Args for Flags<KIND> {
    fn augment_args(command: Command) -> Command {
        with_flags(command, &Terms::declared(RunKind::ALL[KIND]))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const KIND: usize> FromArgMatches for Flags<KIND> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut fields = given(matches, &Terms::declared(RunKind::ALL[KIND]));
        let book = fields.get(BOOK).and_then(Value::as_str);
        let book_file = book.filter(|book| names_a_file(book)).map(PathBuf::from);
        if book_file.is_some() {
            fields.remove(BOOK);
        }
        Ok(Self { fields, book_file })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

/// The flags with which a run of any kind can be resumed.
#[derive(Clone)]
pub struct ExtentFlags(Map<String, Value>);

impl ExtentFlags {
    pub fn read(self) -> anyhow::Result<ExtentTerms> {
        Ok(wire::read(self.0)?.request)
    }
}

impl Args for ExtentFlags {
    fn augment_args(command: Command) -> Command {
        with_flags(command, &ExtentTerms::for_resuming())
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ExtentFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(given(matches, &ExtentTerms::for_resuming())))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

fn names_a_file(book: &str) -> bool {
    book.parse::<BuiltInBook>().is_err() || Path::new(book).is_file()
}

fn with_flags(command: Command, terms: &[Term]) -> Command {
    command.args(terms.iter().flat_map(Term::leaves).map(flag))
}

fn flag(term: &Term) -> Arg {
    let flag = Arg::new(term.name).long(&*term.flag().leak()).help(term.help());
    match &term.input {
        Input::Whole(unit) => flag.value_name(unit),
        Input::Dollars => flag.value_name("DOLLARS"),
        Input::Choice(choices) => {
            let words: Vec<_> = choices.iter().map(|&(word, _)| word).collect();
            flag.value_name(&*words.join("|").leak())
        }
        Input::Switch(_) | Input::Parts(_) => {
            flag.action(ArgAction::Set).num_args(0).default_missing_value("on")
        }
        Input::Shorthand { pattern, bare: None, .. } => flag.value_name(pattern),
        Input::Shorthand { pattern, bare: Some(bare), .. } => {
            flag.value_name(pattern).allow_hyphen_values(true).num_args(0..=1).default_missing_value(bare)
        }
    }
}

fn given(matches: &ArgMatches, terms: &[Term]) -> Map<String, Value> {
    Term::gather(terms, &|term| matches.get_one::<String>(term.name).cloned())
}
