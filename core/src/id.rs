//! Typed four-byte indices.

/// Declares an index type; `for T` lets it subscript a `Vec<T>`.
macro_rules! id_type {
    ($(#[$meta:meta])* $name:ident $(for $item:ty)?) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) struct $name(pub u32);

        #[allow(dead_code, reason = "not every index type needs both directions")]
        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        $(crate::id::subscript!($name for $item);)?
    };
}

/// Lets an index type subscript a `Vec<T>`, where `T` is declared apart from it.
macro_rules! subscript {
    ($name:ident for $item:ty) => {
        impl std::ops::Index<$name> for Vec<$item> {
            type Output = $item;

            fn index(&self, id: $name) -> &$item {
                &self[id.index()]
            }
        }

        impl std::ops::IndexMut<$name> for Vec<$item> {
            fn index_mut(&mut self, id: $name) -> &mut $item {
                &mut self[id.index()]
            }
        }
    };
}

pub(crate) use {id_type, subscript};
