//! The description of one term, from which its flag, its schema and its input in a form are made.

use serde_json::{Map, Value, json};
use utoipa::PartialSchema;

use crate::RunKind;

#[derive(Debug, Clone)]
pub struct Term {
    /// The name of the term's field in a request.
    pub name: &'static str,
    /// A few words, for a form or a list of terms.
    pub label: &'static str,
    pub input: Input,
    /// What holds if the term is left out.
    pub usual: String,
    /// A form shows the main terms at once, and folds the others away.
    pub is_main: bool,
    explanation: &'static str,
    flag: Option<&'static str>,
    kinds: &'static [RunKind],
    /// Another label and another `usual`, each for one kind of run.
    wordings: Vec<(RunKind, &'static str, &'static str)>,
}

/// What a term takes.
#[derive(Debug, Clone)]
pub enum Input {
    /// A whole number, with the unit that `--help` shows.
    Whole(&'static str),
    Dollars,
    /// One of these words, each with its label.
    Choice(Vec<(&'static str, &'static str)>),
    /// A flag or a checkbox, which gives the term this value.
    Switch(bool),
    /// An object with this schema, which can also be typed as one word.
    Shorthand {
        schema: Value,
        pattern: &'static str,
        /// What the flag means with no value, if it may have none.
        bare: Option<&'static str>,
    },
    /// An object of terms, each of which has a flag of its own.
    Parts(Vec<Term>),
}

impl Input {
    pub fn shorthand<T: PartialSchema>(pattern: &'static str, bare: Option<&'static str>) -> Self {
        Self::Shorthand { schema: json!(T::schema()), pattern, bare }
    }
}

impl Term {
    /// A term that every kind of run takes.
    pub fn new(label: &'static str, input: Input) -> Self {
        Self {
            name: "",
            label,
            input,
            usual: "none".into(),
            is_main: false,
            explanation: "",
            flag: None,
            kinds: RunKind::ALL,
            wordings: Vec::new(),
        }
    }

    pub fn named(self, name: &'static str, explanation: &'static str) -> Self {
        Self { name, explanation, ..self }
    }

    pub fn usually(self, usual: impl ToString) -> Self {
        Self { usual: usual.to_string(), ..self }
    }

    pub fn only_in(self, kinds: &'static [RunKind]) -> Self {
        Self { kinds, ..self }
    }

    pub fn main(self) -> Self {
        Self { is_main: true, ..self }
    }

    /// Gives the term a flag that is not simply its name.
    pub fn with_flag(self, flag: &'static str) -> Self {
        Self { flag: Some(flag), ..self }
    }

    pub fn worded_in(mut self, kind: RunKind, label: &'static str, usual: &'static str) -> Self {
        self.wordings.push((kind, label, usual));
        self
    }

    /// The term as this kind of run words it, if that kind takes it.
    pub fn in_kind(self, kind: RunKind) -> Option<Self> {
        if !self.kinds.contains(&kind) {
            return None;
        }
        match self.wordings.iter().find(|&&(worded, ..)| worded == kind) {
            Some(&(_, label, usual)) => Some(Self { label, ..self }.usually(usual)),
            None => Some(self),
        }
    }

    /// The term's command-line flag, without its leading dashes.
    pub fn flag(&self) -> String {
        self.flag.map_or_else(|| self.name.replace('_', "-"), String::from)
    }

    pub fn help(&self) -> String {
        let explanation = self.explanation.trim();
        match self.input {
            Input::Switch(_) | Input::Parts(_) => explanation.into(),
            _ => format!("{explanation} Default: {}.", self.usual),
        }
    }

    /// A value of this term, for a reader.
    pub fn in_words(&self, value: &Value) -> String {
        match (&self.input, value) {
            (Input::Switch(_), _) => "Yes".into(),
            (Input::Choice(choices), _)
                if let Some((_, label)) = choices.iter().find(|(word, _)| value == word) =>
            {
                label.to_string()
            }
            (_, Value::Object(parts)) => {
                let given = parts.iter().filter(|(_, part)| !part.is_null());
                let words = given.map(|(name, part)| format!("{} {}", name.replace('_', " "), plain(part)));
                Vec::from_iter(words).join(", ")
            }
            _ => plain(value),
        }
    }

    /// The terms that are typed one by one: the parts of this term, or else itself.
    pub fn leaves(&self) -> &[Self] {
        match &self.input {
            Input::Parts(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    /// The JSON Schema of the term's field, in which `describe` gives each description.
    pub fn schema(&self, describe: fn(&Self) -> String) -> Value {
        let mut schema = match &self.input {
            Input::Whole(_) => json!({"type": "integer", "minimum": 0}),
            Input::Dollars => json!({"type": "number"}),
            Input::Choice(choices) => {
                json!({"type": "string", "enum": Vec::from_iter(choices.iter().map(|&(word, _)| word))})
            }
            Input::Switch(_) => json!({"type": "boolean"}),
            Input::Shorthand { schema, .. } => schema.clone(),
            Input::Parts(parts) => {
                let properties = parts.iter().map(|part| (part.name.to_owned(), part.schema(describe)));
                json!({"type": "object", "properties": Map::from_iter(properties)})
            }
        };
        schema["description"] = describe(self).into();
        schema
    }

    /// The fields of a request, from flags or a form. `typed` gives the text of a leaf, if there is any.
    pub fn gather(terms: &[Self], typed: &dyn Fn(&Self) -> Option<String>) -> Map<String, Value> {
        let mut fields = Map::new();
        for term in terms {
            let value = match &term.input {
                Input::Parts(parts) => Some(Self::gather(parts, typed).into()),
                Input::Switch(value) => typed(term).map(|_| Value::Bool(*value)),
                _ => typed(term).map(Value::String),
            };
            if let Some(value) = value {
                fields.insert(term.name.to_owned(), value);
            }
        }
        fields
    }
}

/// Text without its quotes, and a number without a needless fraction.
fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string().trim_end_matches(".0").into(),
    }
}

/// Declares groups of terms. A field's doc comment is its help, and `= VALUE` gives it a default and a getter.
macro_rules! terms {
    ($(
        $(#[$about:meta])*
        pub struct $group:ident {$(
            $(#[doc = $help:literal])+
            $(#[serde($($reading:tt)*)])?
            $field:ident: $value:ty $(= $default:expr)? => $term:expr,
        )*}
    )*) => {$(
        $(#[$about])*
        #[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        pub struct $group {$(
            $(#[doc = $help])+
            $(#[serde($($reading)*)])?
            #[serde(skip_serializing_if = "Option::is_none")]
            pub $field: Option<$value>,
        )*}

        impl $group {
            pub fn declared() -> Vec<Term> {
                vec![$($term.named(stringify!($field), concat!($($help),+))$(.usually($default))?),*]
            }

            /// A default that was typed out is the same as one that was left out.
            pub fn without_defaults(self) -> Self {
                Self {$($field: self.$field$(.filter(|value| *value != $default))?),*}
            }

            /// Each term that is left out here is taken from `other`.
            pub fn or(self, other: Self) -> Self {
                Self {$($field: self.$field.or(other.$field)),*}
            }

            $($(
                pub fn $field(&self) -> $value {
                    self.$field.unwrap_or($default)
                }
            )?)*
        }
    )*};
}

pub(super) use terms;
