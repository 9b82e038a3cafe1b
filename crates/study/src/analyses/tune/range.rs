//! The values that a search may try: a sweep's range, or one in decimals with no step given.

use quintain_lang::Diagnostic;

use crate::input::toml::{Data, Field, Node};
use crate::sweep::Range;

/// A bisection of this many values takes thirty steps.
const MOST_VALUES: u128 = 1_000_000_000;

pub(super) fn read(node: &Node) -> Result<Range, Diagnostic> {
    let example = "write it as \"5..90\", as \"0.5..2.5\", or as { from = 0, to = 100, step = 5 }";
    let ends = match (node.as_str(), node.list()) {
        _ if node.get("step").is_some() => None,
        (Some(_), _) => node.ends(),
        (_, [from, to]) => Some([from.clone(), to.clone()]),
        _ if node.is_table() => {
            node.only_keys(&["from", "to", "step"])?;
            node.get("from").zip(node.get("to")).map(|(from, to)| [from.clone(), to.clone()])
        }
        _ => None,
    };
    let range = match ends {
        Some([from, to]) => Range::read(&with_step(from, to, node)?)?,
        None if node.is_table() => Range::read(node)?,
        None => return Err(node.expected("a range").help(example)),
    };
    if !(2..=MOST_VALUES).contains(&range.count) {
        let cause = if range.count < 2 { "has only one value" } else { "has more than 1,000,000,000 values" };
        return Err(Diagnostic::error(format!("this range {cause}")).at(&node.at).help(example));
    }
    Ok(range)
}

/// Whole ends take whole steps. A decimal point in either asks for a power of ten: 100 to 1,000 steps.
fn with_step(from: Node, to: Node, range: &Node) -> Result<Node, Diagnostic> {
    let span = to.number()? - from.number()?;
    let is_whole = [&from, &to].iter().all(|end| matches!(end.plain(), Data::Int(_)));
    let step = match is_whole || span == 0.0 {
        true => "1".into(),
        false => format!("1e{}", (libm::floor(libm::log10(span.abs())) - 2.0).min(-1.0)),
    };
    let fields = [("from", from), ("to", to), ("step", Node::of_text(&step, &range.at))];
    Ok(Node::of_fields(
        fields.map(|(name, node)| Field { name: name.into(), at: range.at.clone(), node }).into(),
        &range.at,
    ))
}
