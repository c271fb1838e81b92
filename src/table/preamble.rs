//! Checks that the data was not taken to start too early or too late.
