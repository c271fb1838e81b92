//! The one skeleton and the one pose, which recordings, models and clips all share.
