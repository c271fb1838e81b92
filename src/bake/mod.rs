//! Work that is done once over all time, and cached under a key of its inputs.
