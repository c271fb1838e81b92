//! Tells what kind a file is.
