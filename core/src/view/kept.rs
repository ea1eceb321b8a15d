//! What the views work out when they are first asked. It is kept by its type, so the session need know none of them.

use std::any::Any;
use std::cell::OnceCell;

/// A list that only grows, with one value of each type.
#[derive(Default)]
pub(super) struct Kept(OnceCell<Box<(Box<dyn Any>, Kept)>>);

impl Kept {
    pub fn get<T: Any + Default>(&self) -> &T {
        let mut rest = self;
        loop {
            let (value, next) = &**rest.0.get_or_init(|| Box::new((Box::new(T::default()), Self::default())));
            match value.downcast_ref() {
                Some(value) => return value,
                None => rest = next,
            }
        }
    }

    /// `make` may ask for what is kept under other types.
    pub fn once<T: Any>(&self, make: impl FnOnce() -> T) -> &T {
        self.get::<OnceCell<T>>().get_or_init(make)
    }
}
