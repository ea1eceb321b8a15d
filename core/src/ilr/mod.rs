//! ILR.
