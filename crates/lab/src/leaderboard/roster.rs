//! Which row each player has, and what that row is called. Whoever came first keeps a name.

use std::collections::HashMap;

use players::digest;

/// A player as a run knew it.
#[derive(Debug, Clone)]
pub struct Applicant {
    /// What tells it from every other player.
    pub key: String,
    /// What its run called it.
    pub label: String,
    /// What a name may show to set it apart from another player with the same label.
    pub traits: Vec<String>,
}

#[derive(Default)]
pub struct Roster {
    /// By each player's key, the name that it has of itself.
    own_names: HashMap<String, String>,
    /// By each of those names in lower case, the traits of its player.
    taken: HashMap<String, Vec<String>>,
}

impl Applicant {
    /// One program under two names is two players, since its weights may have changed unseen.
    pub fn new(identity: &str, given_name: Option<&str>, label: String, traits: Vec<String>) -> Self {
        let key =
            digest(&format!("{identity}\n{}", given_name.unwrap_or_default().to_lowercase()))[..16].into();
        Self { key, label, traits }
    }
}

impl Roster {
    /// The key and the name of the player's row.
    pub fn row_of(&mut self, entrant: &Applicant) -> (String, String) {
        (entrant.key.clone(), self.own_name(entrant))
    }

    fn own_name(&mut self, Applicant { key, label, traits }: &Applicant) -> String {
        if let Some(name) = self.own_names.get(key) {
            return name.clone();
        }
        let wanted = match self.taken.get(&label.to_lowercase()).and_then(|first| difference(traits, first)) {
            Some(difference) => format!("{label} ({difference})"),
            None => label.clone(),
        };
        let name = numbered(wanted, |name| self.taken.contains_key(name));
        self.taken.insert(name.to_lowercase(), traits.clone());
        self.own_names.insert(key.clone(), name.clone());
        name
    }
}

/// What `own` has that `first` has not, or else what it lacks. Options come first, since the rest often follows from them.
fn difference(own: &[String], first: &[String]) -> Option<String> {
    let only_in = |one: &[String], other: &[String]| {
        let mut only: Vec<_> =
            one.iter().filter(|text| !text.is_empty() && !other.contains(text)).cloned().collect();
        if only.iter().any(|text| text.contains('=')) {
            only.retain(|text| text.contains('=') || text.starts_with("with"));
        }
        (!only.is_empty()).then(|| only.join(", "))
    };
    only_in(own, first).or_else(|| Some(format!("not {}", only_in(first, own)?)))
}

/// `wanted`, or else `wanted (2)` and so on. `is_taken` gets each in lower case.
fn numbered(wanted: String, is_taken: impl Fn(&str) -> bool) -> String {
    let others = (2..).map(|number| format!("{wanted} ({number})"));
    [wanted.clone()]
        .into_iter()
        .chain(others)
        .find(|name| !is_taken(&name.to_lowercase()))
        .unwrap_or_default()
}
