//! Enums that are spelled as one fixed word outside the program.

/// A word that is not among an enum's spellings.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{word:?} is not one of: {}", expected.join(", "))]
pub struct UnknownKeyword {
    pub word: String,
    pub expected: &'static [&'static str],
}

/// Declares an enum with its spellings, which are read in any letter case.
#[macro_export]
macro_rules! keywords {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $word:tt,)+ }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, utoipa::ToSchema)]
        $(#[$meta])*
        pub enum $name { $($(#[$doc])* #[serde(rename = $word)] $variant,)+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub const fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word,)+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::UnknownKeyword;

            fn from_str(word: &str) -> Result<Self, Self::Err> {
                let found = Self::ALL.iter().find(|known| known.as_str().eq_ignore_ascii_case(word.trim()));
                found.copied().ok_or_else(|| Self::Err { word: $crate::excerpt(word), expected: &[$($word),+] })
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

/// Enough of someone's input to quote it back in a message.
pub fn excerpt(text: &str) -> String {
    let mut rest = text.trim().chars();
    let shown: String = rest.by_ref().take(40).collect();
    if rest.next().is_some() { shown + "…" } else { shown }
}
