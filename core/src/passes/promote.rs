//! Which locals need no memory: single scalars that are only loaded and stored whole, not volatile, while alive.
