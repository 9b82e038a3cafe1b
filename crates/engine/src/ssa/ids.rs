//! Positions in a plan's lists, each a type of its own so that they cannot be mixed up.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(u32);

        impl $name {
            pub(crate) const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub(crate) const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl<T> std::ops::Index<$name> for Vec<T> {
            type Output = T;

            fn index(&self, id: $name) -> &T {
                &self.as_slice()[id.index()]
            }
        }

        impl<T> std::ops::IndexMut<$name> for Vec<T> {
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self.as_mut_slice()[id.index()]
            }
        }
    )*};
}

ids! {
    /// A node of a graph. Its operands always come before it.
    Value,
    ArrayId,
    TableId,
    SiteId,
    FaultId,
    NoteId,
    ChoiceId,
    /// Names a scope, so that it can be left.
    Label,
    /// A place in the code that is filled in once later code has been seen.
    HoleId,
}
