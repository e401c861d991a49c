//! Rows gathered into tables, for the terminal and the page alike.

use comfy_table::{CellAlignment, Table, presets};

use crate::{HumanAnchor, Ranked};

/// Rows that can be compared, under the words that say how.
pub struct Section<'a> {
    pub title: Option<&'static str>,
    pub scale: String,
    /// The rows, each with the number that stands before it.
    pub rows: Vec<(Option<usize>, &'a Ranked)>,
    /// The human anchors, weakest first. They stand among the rows as landmarks.
    anchors: &'a [HumanAnchor],
}

pub enum Line<'a> {
    /// A player's row, with the number that stands before it.
    Row(Option<usize>, &'a Ranked),
    Anchor(&'a HumanAnchor),
}

impl<'a> Section<'a> {
    /// The sections of a run's standings. In a tournament every player that has played has a place, and among ratings
    /// only those that are established.
    pub fn of_standings(players: &'a [Ranked], are_ratings: bool) -> Vec<Self> {
        let has_a_place = |row: &Ranked| if are_ratings { !row.provisional } else { row.score.games > 0 };
        let mut places = 1..;
        let section = |group: &'a [Ranked]| {
            let mut scale = scale_in_words(group, None);
            if group.iter().any(|row| row.provisional && row.group == 0) {
                scale += " A player with no figure under Elo is provisional: it has too few games near its own level.";
            }
            let placed = |row: &'a Ranked| (if has_a_place(row) { places.next() } else { None }, row);
            Self { title: None, scale, anchors: &[], rows: group.iter().map(placed).collect() }
        };
        groups(players).map(section).collect()
    }

    /// The sections of the leaderboard. Provisional players stand apart, and of the rungs only those that frame
    /// the ranked players are shown.
    pub fn of_leaderboard(
        players: &'a [Ranked],
        anchor: Option<&str>,
        human: &'a [HumanAnchor],
    ) -> Vec<Self> {
        let mut sections = Vec::new();
        for group in groups(players) {
            let (provisional, mut ranked): (Vec<_>, Vec<_>) = group.iter().partition(|row| row.provisional);
            let is_player = |row: &&Ranked| row.rung.is_none();
            match ranked.iter().position(is_player).zip(ranked.iter().rposition(is_player)) {
                Some((first, last)) => {
                    ranked.truncate(last + 2);
                    ranked.drain(..first.saturating_sub(1));
                }
                None if !provisional.is_empty() => ranked.clear(),
                None => {}
            }
            for (title, rows) in [(None, ranked), (Some("Provisional"), provisional)] {
                let rows = rows.into_iter().map(|row| (row.rank, row)).collect();
                let anchors = if title.is_none() && group[0].group == 0 { human } else { &[] };
                sections.push(Self { title, scale: scale_in_words(group, anchor), rows, anchors });
            }
        }
        sections.retain(|section| !section.rows.is_empty());
        sections
    }

    /// The rows with the anchors among them, best first. An anchor that has a row of its own stands only once.
    pub fn lines(&self) -> Vec<Line<'a>> {
        let has_no_row = |anchor: &&HumanAnchor| self.rows.iter().all(|(_, row)| row.player != anchor.player);
        let mut anchors = self.anchors.iter().rev().filter(has_no_row).peekable();
        let mut lines = Vec::new();
        for &(number, row) in &self.rows {
            while let Some(anchor) =
                anchors.next_if(|anchor| row.estimate.elo.is_some_and(|elo| elo < anchor.elo))
            {
                lines.push(Line::Anchor(anchor));
            }
            lines.push(Line::Row(number, row));
        }
        lines.extend(anchors.map(Line::Anchor));
        lines
    }

    pub fn columns(&self) -> Vec<&'static str> {
        let mut columns = Ranked::COLUMNS.to_vec();
        if self.has_puzzles() {
            columns.push("Puzzles");
        }
        columns
    }

    /// A row's cells, one for each of [`Self::columns`].
    pub fn cells(&self, row: &Ranked) -> Vec<String> {
        let mut cells = Vec::from(row.cells());
        if self.has_puzzles() {
            cells.push(row.puzzle_cell());
        }
        cells
    }

    fn has_puzzles(&self) -> bool {
        self.rows.iter().any(|(_, row)| !row.puzzles.is_empty())
    }
}

pub fn groups(players: &[Ranked]) -> impl Iterator<Item = &[Ranked]> {
    players.chunk_by(|one, next| one.group == next.group)
}

/// Says which scale the ratings of `players` are on. They are all of one group.
pub fn scale_in_words(players: &[Ranked], anchor: Option<&str>) -> String {
    let error =
        players.iter().filter(|row| !row.provisional).filter_map(|row| row.ladder_error).fold(0.0, f64::max);
    let scale = match (players.first().map_or(0, |row| row.group), anchor) {
        _ if players.iter().all(|row| row.score.games == 0 && row.rung.is_none()) => {
            "None of these players has a game rating yet.".into()
        }
        (0, None) => "Elo above random moves, on the ladder. It is not a human rating.".into(),
        (0, Some(anchor)) => format!("Elo on a scale on which {anchor}."),
        _ => "Elo above the mean of these players. Nothing ties them to the ladder or to any other table."
            .to_owned(),
    };
    if error > 0.0 {
        format!("{scale} Besides these intervals, the ladder itself may be out by up to {error}.")
    } else {
        scale
    }
}

/// The sections as plain text, for a terminal.
pub(crate) fn tables(sections: &[Section]) -> String {
    let mut tables = Vec::new();
    for (index, section) in sections.iter().enumerate() {
        let line = |line: Line| match line {
            Line::Row(number, row) => {
                let number = number.map(|number| number.to_string()).unwrap_or_default();
                let name = format!("{number:>2} {}{}", row.player, if row.mock { " (mock)" } else { "" });
                [name].into_iter().chain(section.cells(row)).collect()
            }
            Line::Anchor(anchor) => {
                let name = format!("   {}, {}", anchor.player, anchor.among_people());
                let mut cells = vec![name, anchor.elo.to_string()];
                cells.resize(section.columns().len() + 1, String::new());
                cells
            }
        };

        let head = format!("   {}", section.title.unwrap_or("Player"));
        let head = [head].into_iter().chain(section.columns().into_iter().map(String::from)).collect();
        let table = aligned([head].into_iter().chain(section.lines().into_iter().map(line)).collect());
        let shares_its_scale = sections.get(index + 1).is_some_and(|next| next.scale == section.scale);
        tables.push(if shares_its_scale { table } else { format!("{table}\n{}", section.scale) });
    }
    tables.join("\n\n")
}

/// Lays rows out as a text table. The first column is aligned to the left, and the others to the right.
pub fn aligned(rows: Vec<Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        if index == 0 {
            column.set_padding((0, 0));
        } else {
            column.set_padding((2, 0)).set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}
