//! Which row each player has, and what that row is called. Whoever came first keeps a name.

use std::collections::{HashMap, HashSet};

use game::{PlayerSpec, Text};
use lab_wire::slug;
use players::digest;
use serde::{Deserialize, Serialize};

/// A name that the operator gives. It has room for a label and what sets it apart.
pub type GivenName = Text<80>;

/// A player as a run knew it.
#[derive(Debug, Clone)]
pub struct Applicant {
    /// The digest that tells the player from every other player.
    pub key: String,
    /// What the player's run called it.
    pub label: String,
    /// What a name may show to set it apart from another player with the same label.
    pub traits: Vec<String>,
}

/// What the operator has said of one player. This JSON is stored, so a released name never changes.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Ruling {
    pub key: String,
    /// The names that the operator has given, oldest first. The last is in use, and the others still lead to the
    /// player.
    pub names: Vec<String>,
    /// The key of the player whose row this one shares.
    pub joined_to: Option<String>,
}

#[derive(Default)]
pub struct Roster {
    /// The operator's rulings, by each player's key.
    rulings: HashMap<String, Ruling>,
    /// By each player's key, every name that it has had, oldest first.
    names: HashMap<String, Vec<String>>,
    /// By each name in lower case, the player that has it or once had it.
    owners: HashMap<String, Applicant>,
    /// By the key of each row, the keys of its players in the order of their arrival.
    members: HashMap<String, Vec<String>>,
    /// The keys that a player of whom nothing is known has taken.
    taken_by_strangers: HashSet<String>,
}

impl Applicant {
    /// Keys a player by its identity and its given name. One program under two names is two players, since its weights
    /// may have changed unseen.
    pub fn new(identity: &str, given_name: Option<&str>, label: String, traits: Vec<String>) -> Self {
        Self { key: key_of(identity, &given_name.unwrap_or_default().to_lowercase()), label, traits }
    }
}

impl Roster {
    pub fn new(rulings: &[Ruling]) -> Self {
        let rulings = rulings.iter().map(|ruling| (ruling.key.clone(), ruling.clone())).collect();
        Self { rulings, ..Self::default() }
    }

    /// Makes sure that a player of whom nothing is known shares no row. The first keeps its key, and any later one gets
    /// another from the `occasion` on which it played.
    pub fn tell_apart(&mut self, stranger: &mut Applicant, occasion: &str) {
        if !self.taken_by_strangers.insert(stranger.key.clone()) {
            stranger.key = key_of(&stranger.key, occasion);
        }
    }

    /// Names the player if it is new, and gives the key of its row.
    pub fn admit(&mut self, applicant: &Applicant) -> String {
        let row = self.row_of(&applicant.key);
        if self.has(&applicant.key) {
            return row;
        }
        let first = self.owners.get(&applicant.label.to_lowercase());
        let own_name = match first.and_then(|first| difference(&applicant.traits, &first.traits)) {
            Some(difference) => format!("{} ({difference})", applicant.label),
            None => applicant.label.clone(),
        };
        let ruling = self.ruling(&applicant.key);
        let given = ruling.names.iter().filter_map(|name| Some(GivenName::new(name)?.to_string()));
        for wanted in [own_name].into_iter().chain(given) {
            self.claim(wanted, applicant);
        }
        self.members.entry(row.clone()).or_default().push(applicant.key.clone());
        row
    }

    fn claim(&mut self, wanted: String, applicant: &Applicant) {
        let is_taken =
            |name: &str| is_a_rung(name) || self.owner_of(name).is_some_and(|key| key != applicant.key);
        let name = numbered(wanted, is_taken);
        self.owners.insert(name.to_lowercase(), applicant.clone());
        self.names.entry(applicant.key.clone()).or_default().push(name);
    }

    pub fn has(&self, key: &str) -> bool {
        self.names.contains_key(key)
    }

    pub fn ruling(&self, key: &str) -> Ruling {
        self.rulings.get(key).cloned().unwrap_or_else(|| Ruling { key: key.into(), ..Ruling::default() })
    }

    /// The key of the player that has this name, or once had it.
    pub fn owner_of(&self, name: &str) -> Option<&str> {
        self.owners.get(&name.to_lowercase()).map(|owner| owner.key.as_str())
    }

    pub fn owner_of_slug(&self, wanted: &str) -> Option<&str> {
        let has_it = |(_, names): &(&String, &Vec<String>)| names.iter().any(|name| slug(name) == wanted);
        self.names.iter().find(has_it).map(|(key, _)| key.as_str())
    }

    /// The key of a player's row, which is that of the player to which the others were joined.
    pub fn row_of(&self, key: &str) -> String {
        let joined_to = |key: &&str| self.rulings.get(*key)?.joined_to.as_deref();
        // Rulings that were made in two data folders may lead in a circle.
        let chain = std::iter::successors(Some(key), joined_to).take(self.rulings.len() + 1);
        chain.last().unwrap_or(key).into()
    }

    pub fn members_of(&self, row: &str) -> &[String] {
        self.members.get(row).map(Vec::as_slice).unwrap_or_default()
    }

    /// The player whose name the row bears.
    pub fn head_of(&self, row: &str) -> Option<&str> {
        let members = self.members_of(row);
        members.iter().find(|key| *key == row).or(members.first()).map(String::as_str)
    }

    pub fn name_of(&self, key: &str) -> Option<&str> {
        self.names.get(key)?.last().map(String::as_str)
    }

    pub fn name_of_row(&self, row: &str) -> Option<&str> {
        self.name_of(self.head_of(row)?)
    }

    /// Every name that leads to the row.
    pub fn names_of_row(&self, row: &str) -> impl Iterator<Item = &String> {
        self.members_of(row).iter().filter_map(|key| self.names.get(key)).flatten()
    }
}

fn key_of(identity: &str, distinction: &str) -> String {
    digest(&format!("{identity}\n{distinction}"))[..16].into()
}

pub fn is_a_rung(name: &str) -> bool {
    name.to_lowercase().parse::<PlayerSpec>().is_ok_and(|spec| spec.rung().is_some())
}

/// What `own` has that `first` has not, or else what it lacks. The model and its options come first, since the rest follows from them.
fn difference(own: &[String], first: &[String]) -> Option<String> {
    let only_in = |one: &[String], other: &[String]| {
        let mut only: Vec<_> =
            one.iter().filter(|text| !text.is_empty() && !other.contains(text)).cloned().collect();
        if only.iter().any(|text| text.contains('=')) {
            let is_the_player_itself = |text: &String| one.first() == Some(text);
            only.retain(|text| is_the_player_itself(text) || text.contains('=') || text.starts_with("with"));
        }
        (!only.is_empty()).then(|| only.join(", "))
    };
    only_in(own, first).or_else(|| Some(format!("not {}", only_in(first, own)?)))
}

/// `wanted`, or else `wanted (2)` and so on.
fn numbered(wanted: String, is_taken: impl Fn(&str) -> bool) -> String {
    let others = (2..).map(|number| format!("{wanted} ({number})"));
    [wanted.clone()].into_iter().chain(others).find(|name| !is_taken(name)).unwrap_or_default()
}
