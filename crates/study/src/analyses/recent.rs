//! The setups that will be played again.

use std::sync::{Arc, Mutex, PoisonError};

use quintain_lang::Diagnostic;

use crate::setup::CellSetup;

/// The last few setups that were asked for, so that one is compiled once however often it is played on.
pub(crate) struct Recent<K>(Mutex<Vec<(K, Arc<CellSetup>)>>);

impl<K> Default for Recent<K> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq> Recent<K> {
    pub(crate) fn get(
        &self,
        key: K,
        make: impl FnOnce() -> Result<CellSetup, Diagnostic>,
    ) -> Result<Arc<CellSetup>, Diagnostic> {
        let built = self.take(&key, make)?;
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.push((key, built.clone()));
        // A thread that waits for its cell's fights may take up another cell meanwhile.
        if kept.len() > 8 + 2 * rayon::current_num_threads() {
            kept.remove(0);
        }
        Ok(built)
    }

    /// For the last time.
    pub(crate) fn take(
        &self,
        key: &K,
        make: impl FnOnce() -> Result<CellSetup, Diagnostic>,
    ) -> Result<Arc<CellSetup>, Diagnostic> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept.iter().position(|(known, _)| known == key).map(|place| kept.remove(place).1);
        drop(kept);
        known.map_or_else(|| make().map(Arc::new), Ok)
    }
}
