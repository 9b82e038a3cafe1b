//! The built-in modules, loaded or not, fetched only when a message or a clash of names needs them.

use std::cell::OnceCell;
use std::sync::Arc;

use crate::Module;

/// Lists one kind of a module's names.
pub(crate) type Listing = fn(&Module) -> Vec<&str>;

pub(crate) struct Library<'a> {
    fetch: &'a dyn Fn() -> Vec<Arc<Module>>,
    modules: OnceCell<Vec<Arc<Module>>>,
}

impl<'a> Library<'a> {
    pub(crate) fn new(fetch: &'a dyn Fn() -> Vec<Arc<Module>>) -> Self {
        Self { fetch, modules: OnceCell::new() }
    }

    fn modules(&self) -> impl Iterator<Item = &Module> {
        self.modules.get_or_init(self.fetch).iter().map(Arc::as_ref)
    }

    pub(crate) fn holds(&self, module: &Module) -> bool {
        self.modules().any(|built_in| built_in.source().text == module.source().text)
    }

    pub(crate) fn names(&self, listing: Listing) -> impl Iterator<Item = &str> {
        self.modules().flat_map(listing)
    }

    /// The modules that have `name`.
    pub(crate) fn suppliers(&self, name: &str, listing: Listing) -> Vec<&str> {
        self.modules().filter(|module| listing(module).contains(&name)).map(Module::name).collect()
    }
}
