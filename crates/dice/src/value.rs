//! What a roll can come to.

use std::sync::Arc;

/// One result. True is `Int(1)` and false is `Int(0)`.
#[derive(Clone, Debug)]
pub enum Value {
    Int(i64),
    /// Always finite.
    Real(f64),
    Word(Arc<str>),
    /// The faces of rolled dice, highest first. Used as a number, it is their sum.
    Pool(Arc<[i64]>),
    /// Several values at once, in the order written.
    List(Arc<[Value]>),
}
