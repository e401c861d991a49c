//! A game with its variations, comments and glyphs.

use std::{collections::BTreeSet, fmt, iter, ops::Index};

use shakmaty::{Chess, EnPassantMode, Move, Position};

use super::{
    Glyph, Imported, LONGEST, PgnError, Sheet,
    export::{tag_section, wrap},
    import::read_written_move,
    tokens::{Token, tokenize_with_variations},
};
use crate::{
    Variant,
    notation::{move_number, san},
    write_fen,
};

pub(super) const DEEPEST: usize = 100;
const NULL_MOVE: &str = "--";

/// A node's place in a [`Tree`]. It stays valid for as long as its tree, even once its move is deleted. The default
/// is the start.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Node {
    parent: Option<NodeId>,
    /// The move that led here. There is none at the start, nor after a null move.
    pub played: Option<Move>,
    pub position: Chess,
    /// The moves that may follow. The first continues this line, and the others begin variations.
    pub children: Vec<NodeId>,
    pub comment: String,
    /// The comment that opens a variation, before this move.
    pub preface: String,
    pub glyphs: BTreeSet<Glyph>,
}

#[derive(Debug, Clone)]
pub struct Tree {
    tags: Vec<(String, String)>,
    result: &'static str,
    nodes: Vec<Node>,
}

/// A piece of a tree's movetext. [`Tree::parts`] gives them in the order in which PGN writes them.
#[derive(Debug, Clone, Copy)]
pub enum Part {
    Move { node: NodeId, needs_number: bool },
    VariationBegins,
    VariationEnds,
}

impl Node {
    /// What is shown after the move, as `?? −+`.
    pub fn marks(&self) -> String {
        let spaced =
            |glyph: &Glyph| format!("{}{}", if glyph.judges_the_move() { "" } else { " " }, glyph.sign());
        self.glyphs.iter().map(spaced).collect()
    }

    /// Marks the move with `sign`, such as `??`, in place of any earlier judgement of it.
    pub fn judge(&mut self, sign: &str) {
        if let Some(glyph) = Glyph::read(sign) {
            self.glyphs.retain(|earlier| !earlier.judges_the_move());
            self.glyphs.insert(glyph);
        }
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, NodeId(index): NodeId) -> &Node {
        &self.nodes[index]
    }
}

impl Tree {
    pub fn new(start: Chess) -> Self {
        let is_chess960 = !Variant::of(&start).is_standard();
        let is_set_up = is_chess960 || write_fen(&start) != write_fen(&Chess::default());

        let mut tags: Vec<(String, String)> = vec![("Event".into(), "Analysis".into())];
        if is_chess960 {
            tags.push(("Variant".into(), "Chess960".into()));
        }
        if is_set_up {
            tags.push(("SetUp".into(), "1".into()));
            tags.push(("FEN".into(), write_fen(&start)));
        }
        Self { tags, result: "*", nodes: vec![Node { position: start, ..Node::default() }] }
    }

    pub fn of_line(game: &Imported) -> Self {
        let mut tree = Self::new(game.start.clone());
        tree.tags = game.tags.clone();
        tree.result = game.tag("Result").and_then(super::result).unwrap_or("*");
        let mut last = NodeId::default();
        for (&played, comment) in game.moves.iter().zip(&game.comments) {
            last = tree.append(last, played);
            tree.node_mut(last).comment = comment.clone();
        }
        tree
    }

    /// Reads `text`, which must hold exactly one game.
    pub fn read(text: &str) -> Result<Self, PgnError> {
        if text.len() > LONGEST {
            return Err(PgnError::TooLong);
        }
        let tokens = tokenize_with_variations(text)?;
        if tokens.iter().all(|token| matches!(token, Token::Comment(_))) {
            return Err(PgnError::Empty);
        }

        let mut tokens = tokens.into_iter().peekable();
        let mut head = Sheet::default();
        let mut opening_comments = Vec::new();
        while let Some(token) = tokens.next_if(|token| matches!(token, Token::Tag { .. } | Token::Comment(_)))
        {
            match token {
                Token::Comment(_) => opening_comments.push(token),
                tag => head.add(tag),
            }
        }
        let mut tree = Self::new(head.start(Variant::Standard)?);
        if !head.tags.is_empty() {
            tree.tags = head.tags;
        }

        // `preface` is `Some` from the beginning of a variation until its first move.
        let mut preface = None::<String>;
        let mut at = NodeId::default();
        let mut forks = Vec::new();
        let mut has_ended = false;
        for token in opening_comments.into_iter().chain(tokens) {
            match token {
                Token::Tag { .. } => return Err(PgnError::SeveralGames),
                Token::Move(_) if has_ended => return Err(PgnError::SeveralGames),
                Token::Move(typed) => {
                    at = match read_written_move(&tree[at].position, typed) {
                        Err(refusal @ PgnError::NullMove { .. }) => tree.pass(at).ok_or(refusal)?,
                        played => tree.append(at, played?),
                    };
                    let node = tree.node_mut(at);
                    node.preface = preface.take().unwrap_or_default();
                    node.judge(&typed[typed.trim_end_matches(['!', '?']).len()..]);
                }
                Token::Comment(more) => {
                    let text = preface.as_mut().unwrap_or(&mut tree.node_mut(at).comment);
                    text.extend([if text.is_empty() { "" } else { " " }, more.trim()]);
                }
                Token::Glyph(glyph) => _ = tree.node_mut(at).glyphs.insert(glyph),
                Token::VariationBegins => {
                    forks.push(at);
                    if forks.len() > DEEPEST {
                        return Err(PgnError::Variation);
                    }
                    at = tree.parent(at).ok_or(PgnError::Variation)?;
                    preface = Some(String::new());
                }
                Token::VariationEnds => {
                    at = forks.pop().unwrap_or_default();
                    preface = None;
                }
                Token::Result(result) if forks.is_empty() => {
                    tree.result = result;
                    has_ended = true;
                }
                Token::Result(_) | Token::MoveOne => {}
            }
        }
        Ok(tree)
    }

    pub fn write(&self) -> String {
        let braced =
            |text: &str| (!text.trim().is_empty()).then(|| format!("{{{}}}", text.trim().replace('}', ")")));
        let mut words = Vec::from_iter(braced(&self[NodeId::default()].comment));
        for part in self.parts() {
            match part {
                Part::VariationBegins => words.push("(".into()),
                Part::VariationEnds => words.push(")".into()),
                Part::Move { node, needs_number } => {
                    let Node { comment, preface, glyphs, .. } = &self[node];
                    words.extend(braced(preface));
                    words.push(self.move_text(node, needs_number));
                    words.extend(glyphs.iter().map(|Glyph(number)| format!("${number}")));
                    words.extend(braced(comment));
                }
            }
        }
        words.push(self.result.into());
        tag_section(&self.tags) + &wrap(&words)
    }

    pub fn parts(&self) -> Vec<Part> {
        let mut parts = Vec::new();
        self.add_continuation(NodeId::default(), true, &mut parts);
        parts
    }

    fn add_continuation(&self, mut at: NodeId, mut is_interrupted: bool, parts: &mut Vec<Part>) {
        while let Some((&main, others)) = self[at].children.split_first() {
            parts.push(Part::Move {
                node: main,
                needs_number: is_interrupted || self[at].position.turn().is_white(),
            });
            for &node in others {
                parts.extend([Part::VariationBegins, Part::Move { node, needs_number: true }]);
                self.add_continuation(node, !self[node].comment.is_empty(), parts);
                parts.push(Part::VariationEnds);
            }
            at = main;
            is_interrupted = !others.is_empty() || !self[main].comment.is_empty();
        }
    }

    /// The start, and then every move as it is written. Writing and reading keep this order.
    pub fn in_order(&self) -> impl Iterator<Item = NodeId> {
        let moves = self
            .parts()
            .into_iter()
            .filter_map(|part| if let Part::Move { node, .. } = part { Some(node) } else { None });
        [NodeId::default()].into_iter().chain(moves)
    }

    /// The move that led to `node`, as `12... Nf6` or without its number.
    pub fn move_text(&self, node: NodeId, with_number: bool) -> String {
        let Some(parent) = self.parent(node) else { return String::new() };
        let before = &self[parent].position;
        let text = self[node].played.map_or(NULL_MOVE.into(), |played| san(before, played));
        if with_number { format!("{} {text}", move_number(before)) } else { text }
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub fn node_mut(&mut self, NodeId(index): NodeId) -> &mut Node {
        &mut self.nodes[index]
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self[node].parent
    }

    /// The node `from`, and then the main line after it.
    pub fn onwards(&self, from: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(Some(from), |&node| self[node].children.first().copied())
    }

    /// The node `from`, and then each node before it, back to the start.
    pub fn backwards(&self, from: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(Some(from), |&node| self.parent(node))
    }

    /// A position, and the moves from it to `node`. The position is the start, unless a null move lies between.
    pub fn line_to(&self, node: NodeId) -> (&Chess, Vec<Move>) {
        let mut moves: Vec<_> = self.backwards(node).map_while(|node| self[node].played).collect();
        moves.reverse();
        let first = self.backwards(node).nth(moves.len()).unwrap_or_default();
        (&self[first].position, moves)
    }

    /// Follows `line`, which must be legal, and adds what is new of it. Gives the node of its first move.
    pub fn play(&mut self, from: NodeId, line: &[Move]) -> NodeId {
        let mut at = from;
        let mut first = None;
        for &played in line {
            at = self.child(at, Some(played)).unwrap_or_else(|| self.append(at, played));
            first.get_or_insert(at);
        }
        first.unwrap_or(from)
    }

    /// Adds the moves, comments and glyphs that `other` has and this tree lacks. Both must have the same start.
    pub fn absorb(&mut self, other: &Self) {
        let mut pairs = vec![(NodeId::default(), NodeId::default())];
        while let Some((own, theirs)) = pairs.pop() {
            let Node { comment, preface, glyphs, children, .. } = &other[theirs];
            let node = self.node_mut(own);
            if !comment.is_empty() {
                node.comment.clone_from(comment);
            }
            if !preface.is_empty() {
                node.preface.clone_from(preface);
            }
            node.glyphs.extend(glyphs);
            for &child in children {
                let Node { played, position, .. } = &other[child];
                let known = self.child(own, *played);
                pairs.push((known.unwrap_or_else(|| self.add(own, *played, position.clone())), child));
            }
        }
    }

    fn child(&self, parent: NodeId, played: Option<Move>) -> Option<NodeId> {
        self[parent].children.iter().copied().find(|&child| self[child].played == played)
    }

    fn append(&mut self, parent: NodeId, played: Move) -> NodeId {
        let mut position = self[parent].position.clone();
        position.play_unchecked(played);
        self.add(parent, Some(played), position)
    }

    /// Adds a null move. A side that is in check cannot make one.
    fn pass(&mut self, parent: NodeId) -> Option<NodeId> {
        let before = &self[parent].position;
        let mut setup = before.to_setup(EnPassantMode::Legal);
        setup.fullmoves = setup.fullmoves.saturating_add(u32::from(setup.turn.is_black()));
        setup.swap_turn();
        let position = setup.position(before.castles().mode()).ok()?;
        Some(self.add(parent, None, position))
    }

    fn add(&mut self, parent: NodeId, played: Option<Move>, position: Chess) -> NodeId {
        let node = NodeId(self.nodes.len());
        self.nodes.push(Node { parent: Some(parent), played, position, ..Node::default() });
        self.node_mut(parent).children.push(node);
        node
    }

    /// The first move of the innermost variation that holds `node`. `None` on the main line.
    pub fn variation_of(&self, node: NodeId) -> Option<NodeId> {
        self.backwards(node).find(|&node| {
            self.parent(node).is_some_and(|parent| self[parent].children.first() != Some(&node))
        })
    }

    /// Makes the variation that holds `node` take the place of the line that it branches from.
    pub fn promote(&mut self, node: NodeId) {
        if let Some(first) = self.variation_of(node)
            && let Some(parent) = self.parent(first)
        {
            if self.variation_of(parent).is_none() {
                self.forget_result();
            }
            self.delete(first);
            self.node_mut(parent).children.insert(0, first);
        }
    }

    /// Deletes `node` with all that follows it. Gives the node before it.
    pub fn delete(&mut self, node: NodeId) -> NodeId {
        if self.variation_of(node).is_none() {
            self.forget_result();
        }
        let parent = self.parent(node).unwrap_or_default();
        self.node_mut(parent).children.retain(|&child| child != node);
        parent
    }

    /// Clears the result, for when the main line is about to end otherwise than the game did.
    fn forget_result(&mut self) {
        self.result = "*";
        self.tags.retain(|(name, _)| name != "Termination");
        for (_, result) in self.tags.iter_mut().filter(|(name, _)| name == "Result") {
            *result = "*".into();
        }
    }
}
