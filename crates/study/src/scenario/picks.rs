//! Cells that `--set` picks out of a sweep may leave a stat, an axis or a metric unused. That is no slip if
//! the whole sweep uses it.

use std::sync::OnceLock;

use crate::lint::lint;
use crate::scenario::Scenario;
use crate::study::analysis;
use crate::sweep::overrides::Options;

pub(crate) struct WholeSweep {
    /// Without the overrides that pick cells, if there are any.
    options: Option<Options>,
    sound: OnceLock<Option<Box<Scenario>>>,
}

impl WholeSweep {
    /// `picks` are places among the overrides.
    pub(crate) fn new(options: &Options, picks: &[usize]) -> Self {
        let kept = options.set.iter().enumerate().filter(|(place, _)| !picks.contains(place));
        let set: Vec<String> = kept.map(|(_, change)| change.clone()).collect();
        // Only the cells picked are solved, so the size of the others does not matter.
        let options =
            (set.len() < options.set.len()).then(|| Options { set, exact: false, ..options.clone() });
        Self { options, sound: OnceLock::new() }
    }
}

impl Scenario {
    /// The scenario that its cells were picked from, if that has no mistakes. It is read when first asked for.
    pub(crate) fn whole_sweep(&self) -> Option<&Self> {
        let read = || {
            let whole = Self::read(self.files.clone(), self.whole.options.as_ref()?).ok()?;
            lint(&whole, &*analysis(&whole).ok()?).ok()?;
            Some(Box::new(whole))
        };
        self.whole.sound.get_or_init(read).as_deref()
    }
}
