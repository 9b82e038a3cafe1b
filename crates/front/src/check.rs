//! The mistakes in a scenario or a rule file, found without a run.

use std::path::Path;
use std::sync::Arc;

use quintain_lang::Diagnostic;
use quintain_study::{Options, Study, check_rules};
use quintain_world::World;

use crate::{Message, has_extension};

pub struct Checked {
    pub warnings: Vec<Diagnostic>,
    /// How many cells a sound scenario has. A rule file has no such number.
    pub outcome: Result<Option<u64>, Diagnostic>,
}

impl Checked {
    /// The errors, and then the warnings.
    pub fn messages(&self) -> Vec<Message> {
        self.outcome.as_ref().err().into_iter().chain(&self.warnings).flat_map(Message::all).collect()
    }
}

pub fn check(world: Arc<dyn World>, path: &Path, options: &Options) -> Checked {
    let checked = if has_extension(path, "rules") {
        check_rules(world, path).map(|warnings| Checked { warnings, outcome: Ok(None) })
    } else {
        Study::open(world, path, options).map(|study| Checked {
            warnings: study.warnings().into(),
            outcome: study.check().map(|()| Some(study.cells())),
        })
    };
    checked.unwrap_or_else(|fault| Checked { warnings: Vec::new(), outcome: Err(fault) })
}
