//! The arrows and rings that a comment holds, as `[%cal Gc2c4,Rd1h5]` and `[%csl Ge5]`.

use crate::viewer::board::{Brush, Ends};

/// The arrows and rings in `comment`, each with its CSS class.
pub fn of(comment: &str) -> Vec<(Ends, &'static str)> {
    let commands = comment.split("[%").skip(1).filter_map(|part| Some(part.split_once(']')?.0));
    let lists = commands.filter_map(|command| command.strip_prefix("cal").or(command.strip_prefix("csl")));
    lists.flat_map(|list| list.split(',')).filter_map(|text| shape(text.trim())).collect()
}

fn shape(text: &str) -> Option<(Ends, &'static str)> {
    let brush = match text.get(..1)? {
        "R" => Brush::Red,
        "B" => Brush::Blue,
        "Y" => Brush::Yellow,
        _ => Brush::Green,
    };
    let from = text.get(1..3)?.parse().ok()?;
    let to = text.get(3..5).map_or(Ok(from), str::parse).ok()?;
    Some(((from, to), brush.class()))
}
