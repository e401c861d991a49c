//! The nine things that a move can be weighed by.

use std::{
    fmt,
    ops::{Index, IndexMut},
};

use game::keywords;
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{MapAccess, Visitor},
};

keywords! {
    pub enum Signal {
        Search = "search",
        Choice = "choice",
        Quality = "quality",
        Safety = "safety",
        Activity = "activity",
        KingPressure = "kingPressure",
        KingSafety = "kingSafety",
        PawnStructure = "pawnStructure",
        EndgameTechnique = "endgameTechnique",
    }
}

impl Signal {
    /// Whether the judge scores each candidate on this signal.
    pub fn is_dimension(self) -> bool {
        !matches!(self, Self::Search | Self::Choice)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Search => "Search",
            Self::Choice => "Jev's choice",
            Self::Quality => "Quality",
            Self::Safety => "Safety",
            Self::Activity => "Activity",
            Self::KingPressure => "King pressure",
            Self::KingSafety => "King safety",
            Self::PawnStructure => "Pawn structure",
            Self::EndgameTechnique => "Endgame technique",
        }
    }
}

/// A number for some of the signals. In JSON it is an object with those keys.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PerSignal<T = f64>([Option<T>; Signal::ALL.len()]);

impl<T: Copy> PerSignal<T> {
    pub fn iter(self) -> impl Iterator<Item = (Signal, T)> {
        Signal::ALL.iter().filter_map(move |&signal| Some((signal, self[signal]?)))
    }
}

impl PerSignal {
    /// The signals whose weight is above zero.
    pub fn weighted(self) -> impl Iterator<Item = Signal> {
        self.iter().filter(|&(_, weight)| weight > 0.0).map(|(signal, _)| signal)
    }
}

impl<T: Copy> Default for PerSignal<T> {
    fn default() -> Self {
        Self([None; _])
    }
}

impl<T> Index<Signal> for PerSignal<T> {
    type Output = Option<T>;

    fn index(&self, signal: Signal) -> &Option<T> {
        &self.0[signal as usize]
    }
}

impl<T> IndexMut<Signal> for PerSignal<T> {
    fn index_mut(&mut self, signal: Signal) -> &mut Option<T> {
        &mut self.0[signal as usize]
    }
}

/// A later number for a signal takes the place of an earlier one.
impl<T: Copy> FromIterator<(Signal, T)> for PerSignal<T> {
    fn from_iter<I: IntoIterator<Item = (Signal, T)>>(numbers: I) -> Self {
        let mut all = Self::default();
        for (signal, number) in numbers {
            all[signal] = Some(number);
        }
        all
    }
}

impl<T: Copy + Serialize> Serialize for PerSignal<T> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_map(self.iter())
    }
}

impl<'de, T: Copy + Deserialize<'de>> Deserialize<'de> for PerSignal<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Self::default())
    }
}

impl<'de, T: Copy + Deserialize<'de>> Visitor<'de> for PerSignal<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(r#"an object such as {"search": 0.6}"#)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((signal, number)) = entries.next_entry()? {
            self[signal] = number;
        }
        Ok(self)
    }
}
