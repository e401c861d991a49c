use game::{
    notation::{MoveError, read_move, uci},
    read_fen,
};
use shakmaty::Chess;

#[test]
fn each_text_gives_its_move_or_its_reason() {
    let mut position = Chess::default();
    for line in include_str!("typed_moves.tsv").lines().filter(|line| !line.starts_with('#')) {
        let fields: Vec<_> = line.split('\t').collect();
        let [typed, expected, words @ ..] = fields.as_slice() else {
            position = read_fen(line).unwrap();
            continue;
        };
        let outcome = read_move(&position, typed);
        let got = match &outcome {
            Ok(played) => uci(&position, *played),
            Err(MoveError::Unreadable(_)) => "unreadable".into(),
            Err(MoveError::Illegal { .. }) => "illegal".into(),
            Err(MoveError::Ambiguous { .. }) => "ambiguous".into(),
            Err(MoveError::PromotionRequired { .. }) => "promotion".into(),
        };
        assert_eq!(got, *expected, "{typed}: {outcome:?}");
        for words in words {
            let message = outcome.clone().unwrap_err().to_string();
            assert!(message.contains(words), "{typed}: {message}");
        }
    }
}
