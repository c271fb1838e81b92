//! Finds the objects and the lamps that a scene places in its world, as opposed to those that it
//! declares, or puts inside another object.
//!
//! The search follows includes, and those macros that give more than solid objects. Such code may
//! also be run from inside a block, and only the running scene can tell. So it keeps a flag,
//! [`IS_TOP_LEVEL`], which is true only in code that was entered from the top level.

mod kinds;
mod items;
