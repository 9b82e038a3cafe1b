//! Pools, solved without listing their dice.
//!
//! A `plan` over `bags` of like dice is played one face at a time, from the top, asking how many dice show
//! it (`sweep`, or `ranks` for the two commonest plans).

pub(super) mod again;
pub(super) mod bags;
mod binomial;
pub(super) mod plan;
mod ranks;
pub(super) mod readers;
mod sweep;
pub(super) mod symbols;
