//! A term laid out with a number for every part, so that each mention of dice can be settled on its own.

use smallvec::SmallVec;

use crate::exact::work::Work;
use crate::term::shape::Kind;
use crate::{DiceError, Op, Shape, Term, Var};

pub(super) type Id = usize;

/// Deeper terms are rolled instead, which takes far less stack.
const DEPTH: usize = 300;

pub(super) struct Node<'t> {
    pub(super) term: &'t Term,
    pub(super) kind: Kind,
    /// As [`Term::parts`] gives them.
    pub(super) parts: SmallVec<[Id; 3]>,
    /// The names read in it that are bound outside it, each with the node that is its value.
    pub(super) free: SmallVec<[(Var, Id); 2]>,
    /// For a name, its value. For `EachDie`, the node that stands for the face.
    pub(super) bound: Id,
    pub(super) random: bool,
    /// For a named value, whether it may be read more than once.
    pub(super) shared: bool,
    read: bool,
}

impl Node<'_> {
    /// Whether a part is worked out many times over.
    pub(super) fn repeats(&self, part: usize) -> bool {
        repeats(self.term, part)
    }

    pub(super) fn holds_dice(&self) -> bool {
        self.kind.is(Shape::Pool) || (self.kind.is(Shape::List) && self.kind.is_whole())
    }
}

fn repeats(term: &Term, part: usize) -> bool {
    match term {
        Term::EachDie { .. } => part > 0,
        Term::Call(Op::Pool(op), _) => op.repeats() == Some(part),
        _ => false,
    }
}

/// The nodes, each after its parts; the last is the whole term.
pub(super) fn lay_out<'t>(term: &'t Term, work: &mut Work) -> Result<Vec<Node<'t>>, DiceError> {
    let mut builder = Builder { nodes: Vec::with_capacity(16), scope: Vec::new(), work };
    builder.add(term, 0)?;
    Ok(builder.nodes)
}

struct Builder<'t, 'w> {
    nodes: Vec<Node<'t>>,
    scope: Vec<(Var, Id)>,
    work: &'w mut Work,
}

impl<'t> Builder<'t, '_> {
    fn push(&mut self, term: &'t Term, kind: Kind) -> Id {
        let (parts, free) = Default::default();
        self.nodes.push(Node {
            term,
            kind,
            parts,
            free,
            bound: 0,
            random: term.throws(),
            shared: false,
            read: false,
        });
        self.nodes.len() - 1
    }

    fn add(&mut self, term: &'t Term, depth: usize) -> Result<Id, DiceError> {
        self.work.spend(1, 100)?;
        self.work.hold_entries(if depth > DEPTH { usize::MAX } else { self.nodes.len() })?;
        if let Term::Var(var) = term {
            let &(_, value) =
                self.scope.iter().rfind(|(name, _)| name == var).ok_or_else(DiceError::unbound)?;
            let named = &mut self.nodes[value];
            named.shared = std::mem::replace(&mut named.read, true);
            let id = self.push(term, self.nodes[value].kind);
            self.nodes[id].bound = value;
            self.nodes[id].free.push((*var, value));
            return Ok(id);
        }
        let outer = self.scope.len();
        let mut parts = SmallVec::<[Id; 3]>::new();
        for part in term.parts() {
            parts.push(self.add(part, depth + 1)?);
            match term {
                Term::Let { var, .. } if parts.len() == 1 => self.scope.push((*var, parts[0])),
                Term::EachDie { var, .. } if parts.len() == 1 => {
                    let face = self.push(term, Kind::of(Shape::Whole));
                    self.scope.push((*var, face));
                }
                _ => {}
            }
        }
        let own = self.scope.drain(outer..).next();
        let kinds: SmallVec<[Kind; 4]> = parts.iter().map(|&part| self.nodes[part].kind).collect();
        let id = self.push(term, Kind::from_parts(term, &kinds)?);
        let mut free = SmallVec::<[(Var, Id); 2]>::new();
        for (at, &part) in parts.iter().enumerate() {
            self.nodes[id].random |= self.nodes[part].random;
            self.work.spend(self.nodes[part].free.len(), free.len() + 5)?;
            for name in self.nodes[part].free.clone() {
                self.nodes[name.1].shared |= repeats(term, at);
                if Some(name) != own && !free.contains(&name) {
                    free.push(name);
                }
            }
        }
        let node = &mut self.nodes[id];
        (node.parts, node.free, node.bound) = (parts, free, own.map_or(0, |own| own.1));
        Ok(id)
    }
}
