//! The names of games and matches.

macro_rules! id {
    ($name:ident) => {
        /// A short URL-safe string.
        #[derive(
            Debug,
            Clone,
            PartialEq,
            Eq,
            PartialOrd,
            Ord,
            Hash,
            serde::Serialize,
            serde::Deserialize,
            utoipa::ToSchema,
        )]
        pub struct $name(String);

        impl $name {
            /// Makes an id of ten symbols that are hard to confuse. It uses 50 of the bits.
            pub fn from_random_bits(bits: u64) -> Self {
                const SYMBOLS: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
                Self((0..10).map(|place| char::from(SYMBOLS[(bits >> (5 * place)) as usize % 32])).collect())
            }
        }

        impl From<String> for $name {
            fn from(id: String) -> Self {
                Self(id)
            }
        }

        impl std::ops::Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self)
            }
        }
    };
}

id!(GameId);
id!(MatchId);
